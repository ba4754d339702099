"""Learning where one city's citizens should work, during one game.

A precedent comes first. Failing that, a city that falls short of its threshold experiments, and
when only nogoods are left it takes the best of them. Each choice is a trial until the city is seen
again; then it becomes a case, and a nogood too if it failed.
"""

import itertools
import random
from collections.abc import Collection
from typing import NamedTuple, cast

import attrs

from freeciv_tms.facts import Reassign, Specialist, Tile
from freeciv_tms.learning._placement.cases import Case, CaseLibrary, LearningGoal
from freeciv_tms.learning._placement.goals import (
    attainable,
    note_value,
    post_range_goals,
    threshold,
)
from freeciv_tms.learning._placement.influences import FOOD_SURPLUS, TILE_FOOD, credit
from freeciv_tms.learning._placement.precedents import (
    Transfer,
    looked_up,
    mapped_nogoods,
    precedent,
)
from freeciv_tms.learning._placement.snapshots import Features, Snapshot

TASK = "allocate workers"
EFFECTS = LearningGoal("effects", TASK)  # the goal under which experiments are made
SAFE = 0.5  # a granary this full can spare a worker for a turn, to see what it brought


class Choice(NamedTuple):
    action: Reassign
    reason: str


class Trial(NamedTuple):
    """A choice whose outcome has not been seen yet."""

    before: Snapshot
    action: Reassign
    given_up: int  # the food of the tile that the worker left
    threshold: int


@attrs.define
class Allocation:
    """One city's trials and nogoods."""

    library: CaseLibrary
    from_failure: bool
    by_analogy: bool
    tried: dict[tuple[Tile, Features], int] = attrs.Factory(dict)
    nogoods: dict[Tile, int] = attrs.Factory(dict)  # each with the food that it gave, or would
    trial: Trial | None = None

    def choose(
        self, city: Snapshot, offered: Collection[Reassign], chance: random.Random
    ) -> Choice | None:
        """At most one of the moves on offer, so that its effect can be told from any other's."""
        self.trial = None
        if city.quantities["disorder"]:  # which hides what the land gives
            return None
        foods = self._foods(city)
        idle = min((move.old for move in offered if isinstance(move.old, str)), default=None)
        movable = [tile for tile in city.worked if any(move.old == tile for move in offered)]
        unknown = [tile for tile in movable if tile not in foods]
        if idle is None and unknown:
            return self._measure(city, unknown[0], offered)
        old = idle or min(movable, key=foods.__getitem__, default=None)
        if old is None:
            return None
        given_up = foods.get(cast(Tile, old), 0)
        bar = threshold(city, given_up, attainable(self.library))
        choices = [tile for tile in city.free if Reassign(city.city, old, tile) in offered]
        promising = [tile for tile in choices if foods.get(tile, given_up + 1) > given_up]
        found = self._by_precedent(city, promising, given_up, foods, chance)
        if found is None and (idle or city.surplus < bar):
            found = self._by_experiment(city, choices, bar, chance) or self._by_nogood(
                choices, -1 if idle else given_up
            )
        if found is None:
            return None
        action = Reassign(city.city, old, found[0])
        self.trial = Trial(city, action, given_up, bar)
        return Choice(action, found[1])

    def review(self, after: Snapshot) -> None:
        """Learn from the last choice, if it was carried out and it alone explains the change."""
        if self.trial is None or after.worked == self.trial.before.worked:
            return
        (before, action, given_up, bar), self.trial = self.trial, None
        intended = ({*before.worked, action.new} - {action.old}) & before.land.keys()
        change = credit(TILE_FOOD, FOOD_SURPLUS, before.quantities, after.quantities)
        if change is None or set(after.worked) != intended or after.land != before.land:
            return
        if action.new in before.land:
            succeeded = change > 0 and after.surplus >= bar
            self._file(before, after, cast(Tile, action.new), given_up + change, succeeded)
        else:  # resting a worker shows, backwards, what came of another's decision to place it
            self._file(after, before, cast(Tile, action.old), -change, change < 0)

    def _file(
        self, before: Snapshot, after: Snapshot, tile: Tile, food: int, succeeded: bool
    ) -> None:
        self.tried[tile, before.land[tile]] = food
        if succeeded:
            self.nogoods.pop(tile, None)
        else:
            self.nogoods[tile] = food
            post_range_goals(self.library, before)
        note_value(self.library, TILE_FOOD, food)
        if succeeded or self.from_failure:
            game = len(self.library.scores) + 1
            case = Case(
                task=TASK,
                title=f"{before.city}, turn {before.turn} of game {game}",
                before=before.statements,
                after=after.statements,
                choice=tile,
                value=food,
                succeeded=succeeded,
            )
            self.library.add(case)

    def _foods(self, city: Snapshot) -> dict[Tile, int]:
        """What each tile gave when tried, or else the last tile just like it, as far as known."""
        like = {case.features: case.value for case in self.library if case.task == TASK}
        return {
            tile: food
            for tile, features in city.land.items()
            if (food := self.tried.get((tile, features), like.get(features))) is not None
        }

    def _measure(self, city: Snapshot, tile: Tile, offered: Collection[Reassign]) -> Choice | None:
        if EFFECTS not in self.library.goals or city.granary < SAFE:
            return None
        for action in offered:
            if action.old == tile and action.new not in city.land:
                self.trial = Trial(city, action, 0, 0)
                specialist = cast(Specialist, action.new)
                return Choice(
                    action,
                    f"An experiment: what {place(city, tile)} gives is not known, and the granary"
                    f" can spare its worker for a turn as {specialist}.",
                )
        return None

    def _by_precedent(
        self,
        city: Snapshot,
        choices: list[Tile],
        given_up: int,
        foods: dict[Tile, int],
        chance: random.Random,
    ) -> tuple[Tile, str] | None:
        better = [case for case in self.library.successes(TASK) if case.value > given_up]
        better.sort(key=lambda case: -case.value)
        for food, cases in itertools.groupby(better, key=lambda case: case.value):
            undisputed = [tile for tile in choices if foods.get(tile, food) >= food]
            if self.by_analogy:
                if transfer := precedent(list(cases), city, undisputed, chance):
                    return transfer.tile, cited(transfer, city)
            elif seen := looked_up(list(cases), city, undisputed):
                tile, case = chance.choice(seen)
                return (
                    tile,
                    f"In {case.title}, a tile just like {place(city, tile)} gave {food} food.",
                )
        return None

    def _by_experiment(
        self, city: Snapshot, choices: list[Tile], bar: int, chance: random.Random
    ) -> tuple[Tile, str] | None:
        fresh = [tile for tile in choices if tile not in self.nogoods]
        recall = mapped_nogoods if self.by_analogy else looked_up
        for tile, failure in recall(self.library.failures(TASK), city, fresh):
            self.nogoods[tile] = failure.value
        untried = [
            tile
            for tile in fresh
            if tile not in self.nogoods and (tile, city.land[tile]) not in self.tried
        ]
        if not untried or EFFECTS not in self.library.goals:
            return None
        tile = chance.choice(untried)
        return tile, (
            f"An experiment: no precedent promises more, and the goal is a food surplus of {bar}"
            f" or more. {place(city, tile)} was drawn from {len(untried)} untried tiles, leaving"
            f" out {len(choices) - len(untried)} tried ones and nogoods."
        )

    def _by_nogood(self, choices: list[Tile], floor: int) -> tuple[Tile, str] | None:
        better = [tile for tile in choices if self.nogoods.get(tile, floor) > floor]
        if not better:
            return None
        best = max(better, key=self.nogoods.__getitem__)
        return best, (
            f"Only nogoods are left, and {best} is the best of them, at {self.nogoods[best]} food."
        )


def place(city: Snapshot, tile: Tile) -> str:
    return f"{tile} ({', '.join(city.land[tile])})"


def cited(transfer: Transfer, city: Snapshot) -> str:
    """The precedent and the mapping, in words."""
    case, analogy, tile, grounds = transfer
    tiles = [f"{old} -> {new}" for old, new in analogy.entities.items() if new in city.land]
    cities = [f"{old} -> {new}" for old, new in analogy.entities.items() if new == city.city]
    more = f" and {len(tiles) - 3} more tiles" if len(tiles) > 3 else ""
    return (
        f"By precedent: in {case.title}, working {case.choice} ({', '.join(case.features)}) gave"
        f" {case.value} food. The mapping (similarity {analogy.similarity:.2f}) is"
        f" {', '.join(cities + tiles[:3])}{more}. Here {place(city, tile)} stands for"
        f" {case.choice}: {grounds}."
    )
