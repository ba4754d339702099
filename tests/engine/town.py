"""A small vocabulary, and a pack that pickles, for the engine's tests."""

import attrs

from freeciv_tms.engine import ANY, Fact, Pack, Term, computed, when


@attrs.frozen
class Flag(Fact):
    """{name} holds."""

    name: object


@attrs.frozen
class Size(Fact):
    """{city} has size {size}."""

    city: str
    size: object


@attrs.frozen
class Has(Fact):
    """{city} has a {building}."""

    city: str
    building: str


@attrs.frozen
class Unit(Fact):
    """{city} pays {upkeep} for unit {number}."""

    city: str
    number: int
    upkeep: float


@attrs.frozen
class Road(Fact):
    """A road leads from {start} to {end}."""

    start: object
    end: object


@attrs.frozen
class Linked(Fact):
    """{place} is linked."""

    place: object


@attrs.frozen
class Build(Term):
    city: str
    building: str

    def __str__(self):
        return f"build a {self.building} in {self.city}"


@attrs.frozen
class Plan(Fact):
    """We could {action}."""

    action: object


a, b, c, d = map(Flag, "abcd")


def pack_of(*functions, name="town"):
    pack = Pack(name)
    for function in functions:
        pack.rule(function)
    return pack


def spread(start, end):
    """A road carries the link on to {end}."""
    return when(Linked(start), Road(start, end)).then(Linked(end))


@computed
def doubled(number):
    return 2 * number


pickled = pack_of(
    lambda: when(a).then(b),
    lambda size: when(Size(ANY, size), computed(abs)(size) > 1).then(Flag(doubled(size))),
)
