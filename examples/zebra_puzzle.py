"""Who owns the zebra? The classic puzzle, solved by search with nogoods. No Freeciv in it.

Clauses say that a house has one thing of each kind. Rules spot a broken clue.
"""

import attrs

from freeciv_tms.engine import ANY, Fact, KnowledgeBase, Not, Pack, Rule, exactly_one, when

HOUSES = range(1, 6)
KINDS = [
    ["Norwegian", "Englishman", "Spaniard", "Ukrainian", "Japanese"],
    ["red", "green", "ivory", "yellow", "blue"],
    ["milk", "coffee", "tea", "juice", "water"],
    ["Old Gold", "Kools", "Chesterfield", "Lucky Strike", "Parliament"],
    ["dog", "snails", "fox", "horse", "zebra"],
]


@attrs.frozen
class At(Fact):
    """{thing} is at house {house}."""

    thing: str
    house: int


@attrs.frozen
class Apart(Fact):
    """A clue: {other} is one of {steps} houses to the right of {one}."""

    one: str
    other: str
    steps: tuple[int, ...]


@attrs.frozen
class BrokenClue(Fact):
    """A clue is broken."""


pack = Pack("zebra")


@pack.rule
def misplaced(one: str, other: str, steps: tuple[int, ...], here: int, there: int) -> Rule:
    """{one} at house {here} and {other} at house {there} go against a clue."""
    return when(
        Apart(one, other, steps),
        At(one, here),
        At(other, there),
        steps.count(there - here) == 0,
    ).then(BrokenClue())


SAME, RIGHT, NEXT = (0,), (1,), (-1, 1)
CLUES = [
    At("Norwegian", 1),
    At("milk", 3),
    Apart("Englishman", "red", SAME),
    Apart("Spaniard", "dog", SAME),
    Apart("coffee", "green", SAME),
    Apart("Ukrainian", "tea", SAME),
    Apart("ivory", "green", RIGHT),
    Apart("Old Gold", "snails", SAME),
    Apart("Kools", "yellow", SAME),
    Apart("Chesterfield", "fox", NEXT),
    Apart("Kools", "horse", NEXT),
    Apart("Lucky Strike", "juice", SAME),
    Apart("Japanese", "Parliament", SAME),
    Apart("Norwegian", "blue", NEXT),
]


def main() -> None:
    kb = KnowledgeBase(pack)
    kb.tell(*CLUES, Not(BrokenClue()))
    for things in KINDS:
        for house in HOUSES:
            kb.constrain(exactly_one(*(At(thing, house) for thing in things)))
        for thing in things:
            kb.constrain(exactly_one(*(At(thing, house) for house in HOUSES)))

    places = [[At(thing, house) for house in HOUSES] for things in KINDS for thing in things]
    search = kb.search(*places)
    print(f"{len(search.solutions)} solution, after {search.tried} assumptions.")
    print(f"{len(search.nogoods)} nogoods were learned, such as {search.nogoods[0]}.")

    kb.assume(*search.solutions[0])
    for house in HOUSES:
        print(house, *(fact.thing for fact in kb.query(At(ANY, house))), sep=", ")
    (zebra,) = kb.query(At("zebra", ANY))
    owner = next(person for person in KINDS[0] if At(person, zebra.house) in kb)
    print(f"The {owner} owns the zebra.")


if __name__ == "__main__":
    main()
