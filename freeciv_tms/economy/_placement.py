"""Citizen placement: the best arrangement for a city, and for cities that share tiles.

An arrangement is replaced only by a strictly better one, and of tiles that yield the same the ones
already worked are kept, so following the advice never makes citizens shuffle for nothing.
"""

import math
from collections import defaultdict
from collections.abc import Collection, Mapping
from functools import cached_property
from typing import NamedTuple

import attrs

from freeciv_tms.economy._aims import DISORDER, POINT, SOLVENT, Aims, Merit, wishes
from freeciv_tms.economy._city import CityModel
from freeciv_tms.economy._economy import Economy
from freeciv_tms.economy._errors import EconomyError
from freeciv_tms.economy._optimum import optimum
from freeciv_tms.economy._outputs import FOOD, Outputs
from freeciv_tms.economy._report import Arrangement, CityReport
from freeciv_tms.game import Position

DEFAULT_AIMS = Aims()


@attrs.frozen(kw_only=True)
class Placement:
    """An arrangement of a city's citizens, and the city's figures with it.

    `improved` says that it differs from the present one. `shortfalls` names each output whose
    upkeep or minimum could not be met, with the amount missing. `gain` is the rise in the weighted
    sum or the fall in distance; it is negative where order, upkeep, a minimum or a neighbour's
    greater need had to come first.
    """

    arrangement: Arrangement
    report: CityReport
    improved: bool
    shortfalls: Mapping[str, int] = attrs.field(hash=False)
    gain: float


class _Choice(NamedTuple):
    merit: int
    arrangement: Arrangement


class CitizenPlacer:
    """Arranges one city's citizens on whichever tiles it is offered."""

    def __init__(self, model: CityModel, aims: Aims) -> None:
        self.model = model
        self.ledger = model._place.ledger
        self.yields = model._fields.yields
        self._centre = model._place.centre_yield
        self._by_distance = aims.measure == "distance"
        spare = self._spare_citizens(aims) if self._by_distance else 0
        large = model.city.size >= model._place.rules.celebrate_size_limit
        self.wishes = wishes(aims, spare, can_celebrate=large)
        self.merits = self.wishes.outputs

    @cached_property
    def present(self) -> _Choice:
        report = self.model.report
        merit = sum(map(Merit.__call__, self.merits, report.surplus))
        merit += self._celebration(report) - self.wishes.specialist * self.model._specialists
        return _Choice(merit - DISORDER * report.disorder, self.model.arrangement)

    def best(self, tiles: Collection[Position]) -> _Choice:
        available, fields = self.model._available(tiles)
        found = optimum(self.ledger, available, self.wishes)
        now = self.model.city.worked
        if now.issubset(tiles) and self.present.merit >= found.merit:
            return self.present
        workers, specialists = found.staff[: len(fields)], found.staff[len(fields) :]
        worked = []
        for field, count in zip(fields, workers, strict=True):
            if count:
                worked += sorted(field, key=now.__contains__, reverse=True)[:count]
        staff = dict(zip(self.model._professions, specialists, strict=True))
        return _Choice(found.merit, Arrangement(frozenset(worked), staff))

    def placement(self, arrangement: Arrangement) -> Placement:
        model, improved = self.model, arrangement != self.present.arrangement
        worked, specialists = arrangement.worked, arrangement.specialists
        report = model._report_with(worked, specialists) if improved else model.report
        missing = zip(Outputs._fields, self.merits, report.surplus, strict=True)
        return Placement(
            arrangement=arrangement,
            report=report,
            improved=improved,
            shortfalls={name: gap for name, merit, n in missing if (gap := merit.shortfall(n))},
            gain=round(self._score(report) - self._score(self.model.report), 3),
        )

    def _score(self, report: CityReport) -> float:
        liking = sum(map(Merit.liking, self.merits, report.surplus))
        if self._by_distance:
            return -math.sqrt(-liking) / POINT
        return (liking + self._celebration(report)) / POINT

    def _celebration(self, report: CityReport) -> int:
        return self.wishes.celebration if report.happy and report.surplus.food > 0 else 0

    def _spare_citizens(self, aims: Aims) -> int:
        """Those left over once the richest fields have met the minimum of food; at least one."""
        account, food = self.ledger.accounts[FOOD], self._centre.food
        spare = self.model.city.size
        for output in sorted(self.yields.values(), reverse=True):
            if account.surplus(account.production(food)) >= aims.minimum.get("food", 0):
                break
            food, spare = food + output.food, spare - 1
        return max(1, spare)


def place(model: CityModel, aims: Aims = DEFAULT_AIMS) -> Placement:
    """The best arrangement of a city's citizens on its own and the free tiles.

    Where upkeep or the minimums cannot be met it is the nearest one, and names what falls short.
    """
    if not isinstance(model, CityModel):
        raise EconomyError(f"give Economy(game).city(name), not a {type(model).__name__}")
    placer = CitizenPlacer(model, aims)
    return placer.placement(placer.best(model.workable).arrangement)


def place_all(
    economy: Economy, aims: Aims | Mapping[int, Aims] = DEFAULT_AIMS
) -> dict[int, Placement]:
    """Arrange every city, giving a tile that two of them want to the one that gains more by it.

    `aims` are those of every city, or each city's by id; a city left out of the mapping is left as
    it is. No tile is given twice, and neither the order nor the ids of the cities matter.
    """
    by_city = dict.fromkeys(economy.game.cities, aims) if isinstance(aims, Aims) else aims
    placers = {id: CitizenPlacer(economy.city(id), each) for id, each in by_city.items()}
    land = _Commons(placers)
    land.settle()
    return {id: placers[id].placement(land.choices[id].arrangement) for id in sorted(placers)}


class _Commons:
    """The tiles within reach of several cities. Every step raises the cities' total merit."""

    def __init__(self, placers: Mapping[int, CitizenPlacer]) -> None:
        self._placers = placers
        self._order = sorted(placers, key=lambda id: placers[id].model.city.position)
        self.choices = {id: placers[id].present for id in self._order}
        self._holder = {p: id for id in self._order for p in placers[id].model.city.worked}
        ours = {None, *placers}
        self._reach = {
            id: {p for p in placer.yields if placer.model._land.tiles[p].worked_by in ours}
            for id, placer in placers.items()
        }
        self._reaching = defaultdict[Position, list[int]](list)
        for id, reach in self._reach.items():
            for position in reach:
                self._reaching[position].append(id)

    def settle(self) -> None:
        """Visit the cities until none can gain, going back only to those near a change."""
        restless = set(self._order)
        while restless:
            for id in self._order:
                if id in restless:
                    restless.remove(id)
                    if changed := self._rearrange(id) or self._bid(id):
                        restless.update(*(self._reaching[position] for position in changed))
                        restless.add(id)

    def _available(self, id: int) -> set[Position]:
        return {p for p in self._reach[id] if self._holder.get(p, id) == id}

    def _rearrange(self, id: int) -> set[Position]:
        choice = self._placers[id].best(self._available(id))
        return self._adopt({id: choice}) if choice.merit > self.choices[id].merit else set()

    def _bid(self, id: int) -> set[Position]:
        """Take from a neighbour one of the tiles that the city would work if it stood alone.

        A neighbour that keeps order and pays its upkeep is never made to share a shortage.
        """
        placer, available = self._placers[id], self._available(id)
        if available == self._reach[id]:
            return set()
        ideal = placer.best(self._reach[id])
        if ideal.merit <= self.choices[id].merit:
            return set()
        coveted = {placer.yields[p] for p in ideal.arrangement.worked - available}
        for tile in sorted(p for p in self._reach[id] - available if placer.yields[p] in coveted):
            ours, rival = placer.best(available | {tile}), self._holder[tile]
            if ours.merit <= self.choices[id].merit:
                continue
            released = self.choices[id].arrangement.worked & self._reach[rival]
            left = (self._available(rival) | released) - ours.arrangement.worked
            theirs = self._placers[rival].best(left)
            if theirs.merit < SOLVENT < self.choices[rival].merit:
                continue
            if ours.merit + theirs.merit > self.choices[id].merit + self.choices[rival].merit:
                return self._adopt({id: ours, rival: theirs})
        return set()

    def _adopt(self, choices: Mapping[int, _Choice]) -> set[Position]:
        """Put choices into force, and give the tiles that changed hands."""
        before = {(p, id) for id in choices for p in self.choices[id].arrangement.worked}
        after = {(p, id) for id, choice in choices.items() for p in choice.arrangement.worked}
        for position, _ in before:
            del self._holder[position]
        self._holder.update(after)
        self.choices.update(choices)
        return {position for position, _ in before ^ after}
