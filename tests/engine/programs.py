"""Random rule programs, as plain data that the engine, the reference and clingo can each be given.

A pattern is a fact whose fields may be variable names or ANY. Numbers run from 0 to 2, so that
joins, cycles and clashes are common.
"""

import operator
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from fractions import Fraction
from uuid import UUID

import attrs

from freeciv_tms.engine import (
    ANY,
    Fact,
    Not,
    Pack,
    absent,
    best,
    collect,
    count,
    either,
    for_all,
    greatest,
    having,
    least,
    mean,
    total,
    when,
)


@attrs.frozen
class Box:
    content: object


@dataclass(frozen=True)
class Crate:
    content: object


RARITIES = [
    date(2026, 1, 31), datetime(2026, 1, 31), datetime(2026, 1, 31, tzinfo=UTC), time(9),
    timedelta(2), Decimal("1.5"), Fraction(1, 3), UUID(int=1), b"1", frozenset({1, 2}),
]  # fmt: skip


def _fact_class(name, *fields):
    return attrs.make_class(name, list(fields), bases=(Fact,), frozen=True, slots=True)


A, B, C = _fact_class("A", "x"), _fact_class("B", "x", "y"), _fact_class("C", "thing", "x")
D, E, F = _fact_class("D", "x", "y"), _fact_class("E", "x"), _fact_class("F", "thing", "x")
G = _fact_class("G")
CLASSES = [A, B, C, D, E, F, G]
COMPARISONS = {"<": operator.lt, "!=": operator.ne, "==": operator.eq, ">=": operator.ge}


@attrs.frozen
class Compare:
    sign: str
    left: object
    right: object


@attrs.frozen
class Let:
    """`variable` is `(left + right) // 1 % 3`."""

    variable: str
    left: object
    right: object


@attrs.frozen
class Without:
    conditions: tuple


@attrs.frozen
class Either:
    options: tuple


@attrs.frozen
class Every:
    cases: tuple
    conditions: tuple


@attrs.frozen
class Fold:
    """For `best`, the value is a pair of the value and the key."""

    variable: str
    kind: str
    value: object
    conditions: tuple


@attrs.frozen
class Spec:
    """A rule."""

    name: str
    conditions: tuple
    conclusions: tuple


def fields(term):
    if isinstance(term, Crate):
        return (term.content,)
    return term if isinstance(term, tuple) else attrs.astuple(term, recurse=False)


def is_leaf(term):
    return term is ANY or not isinstance(term, tuple | Fact | Box | Crate)


def rebuild(term, leaf):
    """The term with `leaf` applied to each of its variables and numbers."""
    if is_leaf(term):
        return leaf(term)
    parts = [rebuild(part, leaf) for part in fields(term)]
    return tuple(parts) if isinstance(term, tuple) else type(term)(*parts)


def _atom(random, cls, number, thing=None, rare=False):
    def shaped():
        if thing and random.random() < 0.4 and (variable := thing()):
            return variable
        if rare and random.random() < 0.3:
            return Crate(number()) if random.random() < 0.5 else random.choice(RARITIES)
        return Box(number()) if random.random() < 0.6 else (number(), number())

    return cls(*(shaped() if field.name == "thing" else number() for field in attrs.fields(cls)))


def random_fact(random, *, rare=False):
    return _atom(random, random.choice([A, B, *CLASSES]), lambda: random.randrange(3), rare=rare)


def random_literal(random):
    fact = _atom(random, random.choice([A, A, B, E, E, G]), lambda: random.randrange(2))
    return Not(fact) if random.random() < 0.3 else fact


class _Writer:
    """Writes one rule. Mostly it reads classes before its own, and so is often stratified."""

    def __init__(self, random, denials):
        """Without `denials` it keeps to what clingo is given."""
        self.random = random
        self.denials = denials
        self.fresh = (f"_{number}" for number in range(1000))

    def known(self, numbers):
        use_variable = numbers and self.random.random() < 0.85
        return self.random.choice(numbers) if use_variable else self.random.randrange(3)

    def signed(self, atom):
        return Not(atom) if self.denials and self.random.random() < 0.08 else atom

    def pattern(self, classes, numbers, things):
        def new(names, prefix):
            names.append(prefix + next(self.fresh))
            return names[-1]

        def number():
            roll = self.random.random()
            return ANY if roll < 0.12 else self.known(numbers) if roll < 0.5 else new(numbers, "_n")

        def thing():
            return things[0] if things and self.random.random() < 0.5 else new(things, "_t")

        return self.signed(
            _atom(self.random, self.random.choice(classes), number, thing, self.denials)
        )

    def conditions(self, classes, earlier, numbers, things, depth):
        random = self.random
        least_patterns = 0 if depth == 0 and random.random() < 0.1 else 1
        patterns = random.choice([least_patterns, 1, 2, 2 if depth else 3])
        written = [self.pattern(classes, numbers, things) for _ in range(patterns)]
        for _ in range(random.choice([0, 0, 1] if depth else [0, 1, 1, 2]) or not written):
            roll = random.random()
            if roll < 0.25 or depth == 2:
                sign = random.choice(list(COMPARISONS))
                if numbers:
                    written.append(Compare(sign, random.choice(numbers), self.known(numbers)))
            elif roll > 0.8 and self.denials:
                written.append(self.either(classes, earlier, numbers, things, depth))
            elif roll < 0.35 and numbers:
                written.append(Let("_n" + next(self.fresh), numbers[0], self.known(numbers)))
                numbers.append(written[-1].variable)
            else:
                written.append(self.nested(earlier, numbers, things, depth))
        return tuple(written)

    def either(self, classes, earlier, numbers, things, depth):
        """Half of them bind a variable, in a pattern or by a sum."""
        random, options = self.random, []
        shared = "_n" + next(self.fresh) if random.random() < 0.5 else None
        for _ in range(random.choice([1, 2, 2, 3])):
            inside = list(numbers)
            option = self.conditions(classes, earlier, inside, list(things), depth + 1)
            if shared and inside and random.random() < 0.4:
                option += (Let(shared, inside[-1], self.known(inside)),)
            elif shared:
                option += (B(shared, self.known(inside)) if B in classes else A(shared),)
            options.append(option)
        numbers += [shared] * bool(shared)
        return Either(tuple(options))

    def nested(self, classes, numbers, things, depth):
        inside, held = list(numbers), list(things)
        conditions = self.conditions(classes, classes, inside, held, depth + 1)
        roll = self.random.random()
        if roll < 0.15 and self.denials:
            return Every(conditions, self.conditions(classes, classes, inside, held, depth + 1))
        if roll < 0.5:
            return Without(conditions)
        kinds = ["count", "total", "least", "greatest", *["mean", "best", "collect"] * self.denials]
        kind = self.random.choice(kinds)
        value = self.known(inside[len(numbers) :])  # Summing an outer one could grow for ever.
        if kind == "collect":
            things.insert(0, "_t" + next(self.fresh))
            return Fold(things[0], kind, value, conditions)
        numbers.append("_n" + next(self.fresh))
        return Fold(
            numbers[-1], kind, (value, self.known(inside)) if kind == "best" else value, conditions
        )

    def rule(self, name):
        random = self.random
        place = random.randrange(1, len(CLASSES))
        readable = CLASSES if random.random() < 0.1 else CLASSES[: place + 1]
        earlier = CLASSES if random.random() < 0.05 else CLASSES[:place]
        numbers, things = [], []
        conditions = self.conditions(readable, earlier, numbers, things, 0)
        conclusions = [
            self.signed(
                _atom(random, cls, lambda: self.known(numbers), lambda: things and things[0])
            )
            for cls in [CLASSES[place], random.choice(CLASSES[place:])][: random.choice([1, 1, 2])]
        ]
        return Spec(name, conditions, tuple(conclusions))


def _ground_rule(random, name):
    """A rule over the literals that clauses name, so that the two kinds form cycles together."""
    conditions = [random_literal(random) for _ in range(random.choice([1, 1, 2]))]
    if random.random() < 0.2:
        conditions.append(Without((random_literal(random),)))
    return Spec(name, tuple(conditions), (random_literal(random),))


def random_rules(random, prefix="r", *, denials=True):
    if denials and random.random() < 0.3:
        return [_ground_rule(random, f"{prefix}{n}") for n in range(random.randint(4, 10))]
    return [_Writer(random, denials).rule(f"{prefix}{n}") for n in range(random.randint(2, 6))]


def pack_of(name, specs):
    pack = Pack(name)
    for spec in specs:
        names = {word for word in repr(spec).split("'") if word.startswith(("_n", "_t"))}
        pack.rule(_function(spec), name=spec.name, variables=sorted(names))
    return pack


def _function(spec):
    def function(**symbols):
        def term(written):
            return rebuild(written, lambda leaf: symbols[leaf] if isinstance(leaf, str) else leaf)

        def condition(written):
            match written:
                case Compare(sign, left, right):
                    return COMPARISONS[sign](term(left), term(right))
                case Let(variable, left, right):
                    return term(variable) == (term(left) + term(right)) // 1 % 3
                case Without(conditions):
                    return absent(*map(condition, conditions))
                case Fold(variable, "count", _, conditions):
                    return term(variable) == count(*map(condition, conditions))
                case Either(options):
                    return either(*(when(*map(condition, option)) for option in options))
                case Every(cases, conditions):
                    return for_all(when(*map(condition, cases)), *map(condition, conditions))
                case Fold(variable, "best", pair, conditions):
                    return term(variable) == best(*term(pair), *map(condition, conditions))
                case Fold(variable, kind, value, conditions):
                    fold = {f.__name__: f for f in (total, least, greatest, mean, collect)}[kind]
                    return term(variable) == fold(term(value), *map(condition, conditions))
            named = attrs.asdict(term(written), recurse=False).items()
            return having(type(written), **{name: x for name, x in named if x is not ANY})

        return when(*map(condition, spec.conditions)).then(*map(term, spec.conclusions))

    return function
