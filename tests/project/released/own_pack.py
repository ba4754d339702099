"""A user's pack with every word of the released language. knowledge.pickle.xz holds it."""

import attrs

from freeciv_tms.engine import (
    ANY,
    Fact,
    KnowledgeBase,
    Not,
    Pack,
    absent,
    at_most_one,
    computed,
    count,
    greatest,
    implies,
    least,
    one_of,
    total,
    when,
)
from freeciv_tms.facts import Action, Chosen, CitySize, Disband, Pinned, Plan, Raided


@attrs.frozen
class Alarm(Fact):
    """Ring the bell in {city}."""

    city: str
    cry: str
    raids: int


@attrs.frozen
class Muster(Action):
    """muster in {city}"""

    city: str


@computed
def shout(name):
    return name.upper()


pack = Pack("own")


@pack.rule
def alarm(city, raids):
    """{raids} cities are raided."""
    return when(Raided(city), absent(Pinned(city)), raids == count(Raided(ANY))).then(
        Alarm(city, shout(city), raids)
    )


@pack.rule
def muster(city, size, other):
    """{city} is of middling size."""
    return when(
        CitySize(city, size),
        size == one_of((2, 3, 4)),
        (size >= least(other, CitySize(ANY, other))) & ~(city.lower()[0] == "x"),
        (size <= greatest(other, CitySize(ANY, other))) | (size * 2 > 100),
        total(other, CitySize(ANY, other)) > 0,
    ).then(Plan(Muster(city)), Not(Pinned(city)))


def knowledge_base():
    kb = KnowledgeBase(pack)
    kb.tell(Raided("Ur"), Raided("Kish"), CitySize("Ur", 3), Plan(Disband(7)))
    kb.replace("census", [CitySize("Kish", 4)])
    kb.constrain(at_most_one(Chosen(Muster("Ur")), Chosen(Muster("Kish"))), reason="One muster.")
    kb.constrain(implies(Chosen(Muster("Ur")), Chosen(Disband(7))))
    kb.assume(Chosen(Muster("Ur")), reason="It is nearest.")
    return kb
