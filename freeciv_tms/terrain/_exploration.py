"""Where explorers should go, and by which way (Houk 2004, sections 5.2 to 5.6 and 5.9).

Unknown tiles are desired for what they seem to continue and for the good tiles near them. A known
tile's gain is the desire that standing on it would satisfy. What one explorer is about to see is
worth nothing to the others, so they spread out.
"""

import heapq
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping
from functools import cache

import attrs

from freeciv_tms.game import Position, Unit
from freeciv_tms.terrain._map import Category, QualitativeMap
from freeciv_tms.terrain._paths import Path, Traveller, way_of_moving
from freeciv_tms.terrain._sweep import desires, richest_path

DESIRES: Mapping[Category, int] = {
    "coast": 5,
    "river": 4,
    "wall": 4,
    "middle plain": 3,
    "middle ocean": 2,
    "middle wall": 1,
}
"""The paper gives the two ends of this scale, and the order of the rest in words."""


@attrs.frozen(kw_only=True)
class Exploring:
    """How to explore. The defaults are the paper's.

    `hut` is the gain of entering a hut, which only units that can fight will do, unless `bold`.
    `thoroughness` is the extra desire for an unknown tile with known ones all but all around it.
    `wander` is how much dearer than the quickest a path may be, as a share, if it sees more.

    With `sweep` it leaves the paper's way, and heeds neither `thoroughness` nor `wander`: it takes
    the most gain for its moves, however far from the cities, and leaves no stragglers behind.
    """

    hut: int = 20
    bold: bool = False
    thoroughness: int = 0
    wander: float = 0.5
    sweep: bool = False


class Explorers:
    """Shares the unknown among units. One whose destination stands keeps its path."""

    def __init__(self, map: QualitativeMap, style: Exploring | None = None) -> None:
        self._map, self._style = map, style or Exploring()
        self._paths: dict[int, Path] = {}

    def influence(self) -> dict[Position, int]:
        """The desire to discover each unknown tile that has any."""
        map, grid = self._map, self._map.game.map.grid
        desire = Counter({tile: DESIRES[kind] for tile, kind in map.frontier.items()})
        radius = map.game.ruleset.parameters.init_city_radius_sq
        for tile, ground in map.ground.items():
            if ground.good:
                for site in grid.within(tile, radius):
                    if site not in map.ground:
                        desire[site] += sum(ground.raw)
        if self._style.thoroughness:
            for tile in map.frontier:
                if sum(n not in map.ground for n in grid.neighbours(tile)) <= 1:
                    desire[tile] += self._style.thoroughness
        return desire

    def paths(self, units: Iterable[Unit]) -> dict[int, Path]:
        """A path for each of these units that has something left to discover, by its id.

        The unit that is best placed chooses first. Units not named keep their claims.
        """
        game, waiting = self._map.game, {unit.id: unit for unit in units}
        self._paths = {id: path for id, path in self._paths.items() if id in game.units}
        if self._style.sweep:
            swept = {id: self._sweep(unit) for id, unit in sorted(waiting.items())}
            return {id: path for id, path in swept.items() if path}
        desire = self.influence()
        desire.update({t: self._style.hut for t, ground in self._map.ground.items() if ground.hut})
        for id in self._paths.keys() - waiting.keys():
            self._claim(desire, game.units[id], self._paths[id])
        travellers = {
            id: Traveller(self._map, unit, huts=self._style.bold) for id, unit in waiting.items()
        }
        found: dict[int, Path] = {}
        gains = {id: self._gains(desire, unit, travellers[id]) for id, unit in waiting.items()}
        appeals = {id: self._appeal(unit, gains[id]) for id, unit in waiting.items()}
        for id in sorted(waiting, key=lambda id: (-max(appeals[id].values(), default=0), id)):
            unit, traveller = waiting[id], travellers[id]
            if found:
                gains[id] = self._gains(desire, unit, traveller)
                appeals[id] = self._appeal(unit, gains[id])
            path = self._choose(desire, unit, traveller, gains[id], appeals[id])
            self._paths.pop(id, None)
            if path:
                found[id] = self._paths[id] = path
                self._claim(desire, unit, path)
        return found

    def able(self, units: Iterable[Unit]) -> list[Unit]:
        """Those of these units that can reach a hut, or a tile from which to see something new."""
        known = defaultdict[Hashable, dict[Position, bool]](dict)
        found, types = [], self._map.game.ruleset.unit_types
        for unit in units:
            kind = types[unit.type]
            answers = known[way_of_moving(kind), kind.vision_sq]  # for each tile passed so far
            if unit.position not in answers:
                passed, leads_on = self._look(unit, answers)
                answers |= dict.fromkeys(passed, leads_on)
            if answers[unit.position]:
                found.append(unit)
        return found

    def _look(self, unit: Unit, answers: Mapping[Position, bool]) -> tuple[list[Position], bool]:
        """The tiles searched from the unit outwards, and whether they lead to anything new."""
        map, ground, passed = self._map, self._map.ground, []
        lookouts = map._lookouts(map.game.ruleset.unit_types[unit.type].vision_sq)
        for here, ring in Traveller(map, unit, huts=self._style.bold)._spread():
            passed.append(here)
            for tile in ring:
                is_news = tile in lookouts or ground[tile].hut
                if (is_news and self._is_in_its_realm(unit, tile)) or answers.get(tile):
                    return passed, True
        return passed, False

    def _sweep(self, unit: Unit) -> Path | None:
        """It takes what no other explorer is about to see or, failing that, races one."""
        map, units = self._map, self._map.game.units
        self._paths.pop(unit.id, None)
        huts = [tile for tile, ground in map.ground.items() if ground.hut]
        everything = dict.fromkeys([*map.frontier, *huts], 0)
        unclaimed = dict(everything)
        for id, other in self._paths.items():
            self._claim(unclaimed, units[id], other)
        path = self._richest(unit, unclaimed)
        if path is None and unclaimed != everything:
            path = self._richest(unit, everything)
        if path:
            self._paths[unit.id] = path
        return path

    def _richest(self, unit: Unit, wanted: Collection[Position]) -> Path | None:
        map, ground = self._map, self._map.ground
        traveller = Traveller(map, unit, huts=self._style.bold)

        def is_beside_its_realm(tile: Position) -> bool:
            ring = map.game.map.grid.neighbours(tile)
            return any(traveller.can_enter(n) and self._is_in_its_realm(unit, n) for n in ring)

        desire = desires(map, [t for t in wanted if t not in ground and is_beside_its_realm(t)])

        @cache
        def finds(tile: Position) -> dict[Position, float]:
            if not self._is_in_its_realm(unit, tile):
                return {}
            seen = {
                t: desire(t) for t in self._sight(unit, tile) if t in wanted and t not in ground
            }
            return {**seen, tile: self._style.hut} if tile in wanted else seen

        return richest_path(traveller, unit.position, finds)

    def _is_in_its_realm(self, unit: Unit, tile: Position) -> bool:
        """A unit that walks stays on its continent."""
        game = self._map.game
        afloat = "TerrainSpeed" not in game.ruleset.unit_types[unit.type].class_flags
        return afloat or game.map.tiles[tile].continent == game.map.tiles[unit.position].continent

    def _sight(self, unit: Unit, tile: Position) -> tuple[Position, ...]:
        game = self._map.game
        return game.map.grid.within(tile, game.ruleset.unit_types[unit.type].vision_sq)

    def _claim(self, desire: dict[Position, int], unit: Unit, path: Path) -> None:
        for tile in path:
            for seen in self._sight(unit, tile):
                if seen == tile or seen not in self._map.ground:
                    desire.pop(seen, None)

    def _gains(
        self, desire: Mapping[Position, int], unit: Unit, traveller: Traveller
    ) -> dict[Position, int]:
        """The gain of each tile of the unit's continent or ocean that has any."""
        ground = self._map.ground
        gains: dict[Position, int] = {}
        for target, amount in desire.items():
            for tile in (target,) if target in ground else self._sight(unit, target):
                if tile in ground:
                    gains[tile] = gains.get(tile, 0) + amount
        return {
            tile: gain
            for tile, gain in gains.items()
            if self._is_in_its_realm(unit, tile)
            and tile != unit.position
            and traveller.can_enter(tile)
        }

    def _appeal(self, unit: Unit, gains: Mapping[Position, int]) -> dict[Position, float]:
        """The formula of section 5.4: gain, by nearness to our cities, over distance."""
        sprawl, distance = self._map.sprawl, self._map.game.map.grid.distance
        beyond = max(map(sprawl, gains), default=0) + 1
        return {
            tile: gain * (beyond - sprawl(tile)) / distance(unit.position, tile)
            for tile, gain in gains.items()
        }

    def _choose(
        self,
        desire: Mapping[Position, int],
        unit: Unit,
        traveller: Traveller,
        gains: Mapping[Position, int],
        appeal: Mapping[Position, float],
    ) -> Path | None:
        ranked = sorted(appeal, key=lambda tile: (-appeal[tile], tile))
        old = self._paths.get(unit.id, ())
        rest = old[old.index(unit.position) + 1 :] if unit.position in old else old
        for goal in ranked:
            if rest[-1:] == (goal,) and _cost(traveller, unit.position, rest) is not None:
                return rest
            if quickest := traveller.route(goal):
                return self._wander(desire, unit, traveller, quickest, max(gains.values()))
        return None

    def _wander(
        self,
        desire: Mapping[Position, int],
        unit: Unit,
        traveller: Traveller,
        quickest: Path,
        optimism: int,
    ) -> Path:
        """Section 5.5: A* on cost over gain, with a hope of gain that fades as the path strays."""
        goal, distance = quickest[-1], self._map.game.map.grid.distance
        least = _cost(traveller, unit.position, quickest) or 0
        budget, pace = least * (1 + self._style.wander), least / len(quickest)
        if len(quickest) < 2 or budget <= least:
            return quickest
        queue: list[tuple[float, Path, int, frozenset[Position]]]
        queue, extended = [(0, (unit.position,), 0, frozenset())], set()
        while queue:
            _, path, cost, seen = heapq.heappop(queue)
            if path[-1] == goal:
                return path[1:]
            if path[-1] in extended:
                continue
            extended.add(path[-1])
            for tile, step in traveller.steps(path[-1]):
                ahead = distance(tile, goal)
                whole = cost + step + ahead * pace
                if whole <= budget and tile not in extended:
                    sights = seen.union(t for t in self._sight(unit, tile) if t in desire)
                    hope = optimism * ahead * min((budget - whole) / (budget - least), 1)
                    ratio = whole / (1 + sum(desire[t] for t in sights) + hope)
                    heapq.heappush(queue, (ratio, (*path, tile), cost + step, sights))
        return quickest


def _cost(traveller: Traveller, start: Position, path: Path) -> int | None:
    """What a path costs, or None if one of its steps cannot be taken."""
    total = 0
    for here, there in zip((start, *path), path, strict=False):
        step = dict(traveller.steps(here)).get(there)
        if step is None:
            return None
        total += step
    return total
