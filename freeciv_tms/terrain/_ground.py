"""What a tile is to a traveller and to a settler, worked out once for each kind of tile."""

from typing import Literal, NamedTuple

from freeciv_tms.game import Road, Ruleset, Terrain, Yields

TerrainClass = Literal["ocean", "plain", "wall"]


class Ground(NamedTuple):
    """A tile's lasting traits. Who owns or works it is no part of them."""

    terrain: Terrain
    extras: frozenset[str]
    kind: TerrainClass  # a wall is land that takes more than one move to enter
    roads: tuple[tuple[str, Road], ...]  # those that ease movement, rivers too
    river: bool
    hut: bool
    good: bool  # it bears a special resource
    raw: Yields  # as nature made it, under no government's penalty
    improved: Yields  # with a road, and irrigated and mined as far as the terrain allows


def describe(ruleset: Ruleset, terrain_name: str, extra_names: frozenset[str]) -> Ground:
    """The ground of every tile that has this terrain and these extras."""
    terrain = ruleset.terrains[terrain_name]
    extras = [ruleset.extras[name] for name in sorted(extra_names)]
    resources = [extra.yields for extra in extras if extra.name in terrain.resources]
    roads = [(extra.name, extra.road) for extra in extras if extra.road]
    rivers = [_road_yields(terrain, road) for _, road in roads if "River" in road.flags]
    raw = _added(terrain.yields, *resources, *rivers)
    return Ground(
        terrain=terrain,
        extras=extra_names,
        kind="ocean" if terrain.oceanic else "wall" if terrain.move_cost > 1 else "plain",
        roads=tuple((name, road) for name, road in roads if road.move_cost >= 0),
        river=bool(rivers),
        hut=any("Hut" in extra.causes for extra in extras),
        good=bool(resources),
        raw=raw,
        improved=_added(raw, _improvement(ruleset, terrain)),
    )


def _improvement(ruleset: Ruleset, terrain: Terrain) -> Yields:
    """Every improvement at once, as in Houk's section 6.1, but a rich mine rules out irrigation."""
    food = terrain.irrigation_food if terrain.mining_shields <= 1 else 0
    roads = [e.road for e in ruleset.extras.values() if e.road and e.buildable]
    first_road = [_road_yields(terrain, road) for road in roads[:1] if terrain.road_time]
    return _added(Yields(food, terrain.mining_shields, 0), *first_road)


def _road_yields(terrain: Terrain, road: Road) -> Yields:
    parts = zip(road.const, road.incr, terrain.road_pct, strict=True)
    return Yields(*(const + incr * percent // 100 for const, incr, percent in parts))


def _added(*yields: Yields) -> Yields:
    return Yields(*map(sum, zip(*yields, strict=True)))
