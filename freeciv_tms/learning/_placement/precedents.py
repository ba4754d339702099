"""Carrying the choices of old cases over to the city at hand.

MAC/FAC finds the most similar case, and its analogy projects the tile that was chosen then. If that
gives a skolem, or a tile that is taken, the choice is resolved from what the case says of its tile.
Failing that too, SEQL says which of those things matter. Nothing else in the case is resolved.
"""

import random
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple, cast

from freeciv_tms.facts import Tile
from freeciv_tms.learning._analogy.descriptions import Description
from freeciv_tms.learning._analogy.macfac import retrieve
from freeciv_tms.learning._analogy.seql import generalise
from freeciv_tms.learning._analogy.sme import Analogy
from freeciv_tms.learning._placement.cases import Case
from freeciv_tms.learning._placement.snapshots import Features, Snapshot

CALLED = 2  # cases matched in full at each retrieval
ASSIMILATION = 0.5  # tiles that share one feature of two are alike; one of three, and they are not


class Transfer(NamedTuple):
    """A case, and the tile here that stands for its choice."""

    case: Case
    analogy: Analogy
    tile: Tile
    grounds: str


def remindings(cases: Iterable[Case], city: Snapshot) -> Iterator[tuple[Case, Analogy]]:
    """For each kind of tile that these cases chose, the case most like the city."""
    memory = {case: case.description for case in reversed(list(cases))}  # the latest wins a tie
    while found := retrieve(city.description, memory, limit=CALLED):
        case, analogy = found[0]
        yield case, analogy
        memory = {other: memory[other] for other in memory if other.features != case.features}


def precedent(
    successes: Sequence[Case], city: Snapshot, choices: Sequence[Tile], chance: random.Random
) -> Transfer | None:
    """The best way to repeat one of these equally good successes on one of the choices."""
    essence = essentials(tuple(dict.fromkeys(case.features for case in successes)))
    alike = {
        kind: [tile for tile in choices if essential.issubset(city.land[tile])]
        for kind, essential in essence.items()
    }
    guess = None
    for case, analogy in remindings((case for case in successes if alike[case.features]), city):
        counterpart = cast(Tile, analogy.project(case.choice))
        fitting = cast(list[Tile], analogy.resolve(case.choice, choices))
        if counterpart in fitting:
            return Transfer(case, analogy, counterpart, "its counterpart in the mapping")
        if fitting:
            return Transfer(case, analogy, chance.choice(fitting), "resolved from its constraints")
        grounds = f"generalised to {' and '.join(sorted(essence[case.features]))}"
        guess = guess or Transfer(case, analogy, chance.choice(alike[case.features]), grounds)
    return guess


def mapped_nogoods(
    failures: Sequence[Case], city: Snapshot, choices: Sequence[Tile]
) -> Iterator[tuple[Tile, Case]]:
    """The choices that would repeat a failure, each with that failure.

    A tile with anything more on it is spared: the sea has failed, but not yet the sea with fish.
    """
    present = {city.land[tile] for tile in choices}
    for case, analogy in remindings((case for case in failures if case.features in present), city):
        for tile in cast(list[Tile], analogy.resolve(case.choice, choices)):
            if city.land[tile] == case.features:
                yield tile, case


def looked_up(
    cases: Sequence[Case], city: Snapshot, choices: Sequence[Tile]
) -> list[tuple[Tile, Case]]:
    """The choices that equal the tile of some case, each with the latest such case."""
    latest = {case.features: case for case in cases}
    return [(tile, latest[city.land[tile]]) for tile in choices if city.land[tile] in latest]


@lru_cache(maxsize=256)
def essentials(kinds: tuple[Features, ...]) -> Mapping[Features, frozenset[str]]:
    """SEQL over kinds of tile that did equally well: for each, the features that seem to matter."""
    tiles = {kind: Description((feature, "tile") for feature in kind) for kind in kinds}
    return {
        kind: frozenset(name for name in kind if (name, "tile") in general.description)
        for general in generalise(tiles, threshold=ASSIMILATION)
        for kind in general.examples
    }
