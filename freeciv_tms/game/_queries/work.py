"""What workers and settlers may do to a tile, how long it takes and what it leaves behind.

Freeciv 3.0 permits tile work through effects such as `Irrig_Possible`, later versions through
action enablers; both are asked here. A question is put for a fresh unit standing on the tile.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING

import attrs

from freeciv_tms._rounding import divided_up
from freeciv_tms.game._map import Tile, shared_tile
from freeciv_tms.game._pieces import Activity, Unit
from freeciv_tms.game._queries.requirements import meets
from freeciv_tms.game._queries.target import Target
from freeciv_tms.game._ruleset.keywords import EXTRA_KINDS, TILE_ACTIONS, WORK_REQUIREMENTS

if TYPE_CHECKING:
    from freeciv_tms.game._game import Game
    from freeciv_tms.game._grid import Position
    from freeciv_tms.game._ruleset.ruleset import Extra, Requirement, Ruleset, Terrain, UnitType

_BUILDS: dict[str, Activity] = {
    "Irrigation": "irrigate", "Mine": "mine", "Road": "road", "Base": "base",
}  # fmt: skip


@attrs.frozen(repr=False)
class Work:
    """A job on a tile. `effort` is its length in turns for a green worker with one move."""

    activity: Activity
    extra: str | None  # what is built or cleaned; None when the terrain changes
    effort: int
    result: Tile

    def __repr__(self) -> str:
        return f"<Work {self.activity} {self.extra or self.result.terrain}, {self.effort} turns>"

    def turns(self, unit_type: UnitType, *, veteran: int = 0, progress: int = 0) -> int:
        """How long one unit takes over it, given the `activity_progress` made so far."""
        return max(divided_up(self.effort * 10 - progress, self._rate(unit_type, veteran)), 1)

    @staticmethod
    def _rate(unit_type: UnitType, veteran: int) -> int:
        """What one unit adds to its `activity_progress` in a turn."""
        level = unit_type.veteran_levels[min(veteran, len(unit_type.veteran_levels) - 1)]
        return max(unit_type.moves * level.power_pct // 10, 1)


def legal_works(
    game: Game, position: Position, unit: Unit | str | None, as_if: Tile | None
) -> tuple[Work, ...]:
    """Every job that the unit, or else any worker within the player's reach, may start there."""
    tile = as_if or game.map.tiles.get(position)
    if tile is None:
        return ()
    works: dict[tuple[Activity, str | None], Work] = {}
    for actor in _actors(game, position, unit, "Settlers"):
        target = Target(game, None, position, tile, unit=actor, other=tile.owner)
        if _can_reach(game.ruleset, actor, tile):
            for work in (*_extra_works(target, tile, position), *_changes(target, tile, position)):
                works.setdefault((work.activity, work.extra), work)
    if game.ruleset.effects_of("Activity_Time"):
        return tuple(_timed(Target(game, None, position, tile), work) for work in works.values())
    return tuple(works.values())


@lru_cache(maxsize=4)
def techs_for_work(ruleset: Ruleset) -> frozenset[str]:
    """The techs that can bear on what a given worker may do, and on how long it takes."""
    types = {"Activity_Time", *(effect for effect, _ in WORK_REQUIREMENTS.values())}
    reqs = [req for effect in ruleset.effects if effect.type in types for req in effect.reqs]
    for extra in ruleset.extras.values():
        reqs += (*extra.reqs, *extra.rmreqs, *(extra.road.first_reqs if extra.road else ()))
    for enabler in ruleset.enablers:
        if enabler.action in TILE_ACTIONS:
            reqs += enabler.actor_reqs + enabler.target_reqs
    if any(req.kind in ("MinTechs", "Building") for req in reqs):  # A tech may end a building.
        return frozenset(ruleset.techs)
    named = {"Bridge", *(req.name for req in reqs if req.kind in ("Tech", "TechFlag"))}
    return frozenset(name for name, tech in ruleset.techs.items() if named & {name, *tech.flags})


def _timed(ground: Target, work: Work) -> Work:
    """The effect `Activity_Time`, where it applies, takes the place of the terrain's time."""
    ruleset = ground.game.ruleset
    extra = ruleset.extras.get(work.extra or "")

    def holds(req: Requirement) -> bool:
        if req.kind == "Activity":
            return (req.name.lower() == work.activity) == req.present
        if req.kind in EXTRA_KINDS and req.range == "Local":
            return extra is not None and (req.name in _words_for(extra, req.kind)) == req.present
        return meets(ground, [req])

    effects = ruleset.effects_of("Activity_Time")
    effort = sum(effect.value for effect in effects if all(map(holds, effect.reqs)))
    return attrs.evolve(work, effort=effort) if effort > 0 else work


def _words_for(extra: Extra, kind: str) -> frozenset[str]:
    if kind == "RoadFlag":
        return extra.road.flags if extra.road else frozenset()
    return extra.flags if kind == "ExtraFlag" else frozenset([extra.name])


def can_found_city(game: Game, position: Position, unit: Unit | str | None) -> bool:
    """Whether the terrain, the cities known nearby and the ruleset's enablers allow a city."""
    tile, grid = game.map.tiles.get(position), game.map.grid
    if tile is None or "NoCities" in game.ruleset.terrains[tile.terrain].flags:
        return False
    if any(grid.distance(position, city) < game.settings.citymindist for city in game._cities_at):
        return False
    return any(
        _is_enabled(Target(game, None, position, tile, unit=actor, other=tile.owner), "Found City")
        for actor in _actors(game, position, unit, "Cities")
    )


def as_city_centre(game: Game, position: Position) -> Tile:
    """The tile with the extras that a city centre always has, or has once they can be built."""
    ruleset, tile = game.ruleset, game.map.tiles[position]
    for extra in ruleset.extras.values():
        target = Target(game, None, position, tile, other=game.player.number)
        if "AlwaysOnCityCenter" in extra.flags or (
            "AutoOnCityCenter" in extra.flags
            and not extra.conflicts & tile.extras
            and _can_build(target, tile, position, extra)
        ):
            tile = with_extra(ruleset, tile, extra.name)
    return tile


def with_extra(ruleset: Ruleset, tile: Tile, extra: str) -> Tile:
    """The tile with the extra added and those that conflict with it gone."""
    return _altered(tile, tile.terrain, tile.extras - ruleset.extras[extra].conflicts | {extra})


def _altered(tile: Tile, terrain: str, extras: frozenset[str]) -> Tile:
    return shared_tile(terrain, extras, tile.owner, tile.worked_by, tile.continent)


def _actors(game: Game, position: Position, unit: Unit | str | None, flag: str) -> list[Unit]:
    if isinstance(unit, Unit):
        return [attrs.evolve(unit, position=position, moves_left=max(unit.moves_left, 1))]
    types, owner = game.ruleset.unit_types, game.player.number
    return [
        Unit(id=0, type=name, owner=owner, position=position, hp=types[name].hp, moves_left=1)
        for name in ([unit] if unit else _types_within_reach(game, flag))
    ]


def _types_within_reach(game: Game, flag: str) -> list[str]:
    """The unit types with this flag that the player owns or may be able to build."""
    key = "unit types", flag
    if key not in game._memo:
        owned = {unit.type for unit in game.units.values()}
        game._memo[key] = [
            kind.name
            for kind in game.ruleset.unit_types.values()
            if flag in kind.flags
            and (
                kind.name in owned
                or ("NoBuild" not in kind.flags and meets(Target(game), kind.reqs, possible=True))
            )
        ]
    names: list[str] = game._memo[key]
    return names


def _can_reach(ruleset: Ruleset, actor: Unit, tile: Tile) -> bool:
    """Whether the unit can stand on the tile or, at sea, be carried there."""
    terrain = ruleset.terrains[tile.terrain]
    return terrain.oceanic or ruleset.unit_types[actor.type].unit_class in terrain.native_to


def _is_permitted(target: Target, activity: Activity) -> bool:
    effect, actions = WORK_REQUIREMENTS[activity]
    game, unit = target.game, target.unit
    if game.ruleset.version >= (3, 1):
        return any(_is_enabled(target, action) for action in actions)
    assert isinstance(unit, Unit)
    if activity not in ("road", "base", "transform") and (
        "Settlers" not in game.ruleset.unit_types[unit.type].flags
    ):
        return False
    city = game.cities.get(getattr(game.city_at(unit.position), "id", -1))
    return (
        not effect
        or game.effect(effect, city=city, tile=unit.position, as_if=target.tile, unit=unit) > 0
    )


def _is_enabled(target: Target, action: str) -> bool:
    ruleset, key = target.game.ruleset, ("enablers", action)
    if key not in ruleset._memo:
        enablers = ruleset._enablers_by_action.get(action, [])
        ruleset._memo[key] = [enabler.actor_reqs + enabler.target_reqs for enabler in enablers]
    # Nobody's land is not foreign: a test of the relation to its owner is asked about ourselves.
    if target.other is None:
        own = target.game.player.number
        target = Target(
            target.game, None, target.position, target.tile, unit=target.unit, other=own
        )
    return any(meets(target, reqs) for reqs in ruleset._memo[key])


def _extra_works(target: Target, tile: Tile, position: Position) -> Iterator[Work]:
    ruleset = target.game.ruleset
    for name, time in ruleset.terrains[tile.terrain].removal_times.items():
        if (
            name in tile.extras
            and "Clean" in (extra := ruleset.extras[name]).rmcauses
            and meets(target, extra.rmreqs)
            and _is_permitted(target, "clean")
        ):
            effort = extra.removal_time or time * extra.removal_time_factor
            yield Work("clean", name, effort, _altered(tile, tile.terrain, tile.extras - {name}))
    for extra, activity, effort in _known_ways(target.game, tile.terrain):
        if (
            extra.name not in tile.extras
            and _can_build(target, tile, position, extra)
            and _is_permitted(target, activity)
        ):
            yield Work(activity, extra.name, effort, with_extra(ruleset, tile, extra.name))


def _known_ways(game: Game, terrain: str) -> list[tuple[Extra, Activity, int]]:
    """The extras that the terrain can bear and the player has the techs for, with the effort."""
    key = "ways", terrain
    if key not in game._memo:
        game._memo[key] = [
            (extra, activity, extra.build_time or time * extra.build_time_factor)
            for extra in game.ruleset.extras.values()
            if extra.buildable and meets(Target(game), extra.reqs, possible=True)
            for activity, time in _build_times(game.ruleset.terrains[terrain], extra)
            if time
        ]
    ways: list[tuple[Extra, Activity, int]] = game._memo[key]
    return ways


def _build_times(terrain: Terrain, extra: Extra) -> list[tuple[Activity, int]]:
    times = terrain.irrigation_time, terrain.mining_time, terrain.road_time, terrain.base_time
    ways = zip(_BUILDS.items(), times, strict=True)
    return [(activity, time) for (cause, activity), time in ways if cause in extra.causes]


def _can_build(target: Target, tile: Tile, position: Position, extra: Extra) -> bool:
    game = target.game
    if not meets(target, extra.reqs, possible=extra.road is not None):
        return False
    if extra.bridged_over & tile.extras and not any(
        "Bridge" in tech.flags and tech.name in game.player.techs
        for tech in game.ruleset.techs.values()
    ):
        return False
    if extra.road is None or not extra.road.first_reqs:
        return True
    grid, joins = game.map.grid, extra.road.integrates | {extra.name}
    ring = grid.neighbours if extra.road.move_mode == "FastAlways" else grid.cardinal_neighbours
    nearby = [game.map.tiles[p] for p in ring(position) if p in game.map.tiles]
    return any(joins & other.extras for other in nearby) or meets(
        target, extra.road.first_reqs, possible=True
    )


def _changes(target: Target, tile: Tile, position: Position) -> Iterator[Work]:
    game = target.game
    old = game.ruleset.terrains[tile.terrain]
    ways: list[tuple[Activity, str | None, int]] = [
        ("cultivate", old.cultivate_result, old.cultivate_time),
        ("plant", old.plant_result, old.plant_time),
        ("transform", old.transform_result, old.transform_time),
    ]
    for activity, result, time in ways:
        if result is None or result == old.name or not time:
            continue
        new = game.ruleset.terrains[result]
        drowns_a_city = "NoCities" in new.flags and game.city_at(position) is not None
        if (
            not drowns_a_city
            and _is_permitted(target, activity)
            and _surroundings_allow(game, position, old, new)
        ):
            yield Work(activity, None, time, _with_terrain(game, position, tile, new))


def _surroundings_allow(game: Game, position: Position, old: Terrain, new: Terrain) -> bool:
    """Land is won from the sea, and ice from a thaw, only beside enough of its like."""
    if (old.oceanic, "Frozen" in old.flags) == (new.oceanic, "Frozen" in new.flags):
        return True
    rules, tiles, ring = game.ruleset.parameters, game.map.tiles, game.map.grid.neighbours(position)
    nearby = [game.ruleset.terrains[tiles[p].terrain] for p in ring if p in tiles]
    if old.oceanic != new.oceanic:
        needed = rules.land_channel_requirement if new.oceanic else rules.ocean_reclaim_requirement
        if 100 * sum(t.oceanic == new.oceanic for t in nearby) // len(ring) < needed:
            return False
    frozen = "Frozen" in new.flags
    if frozen != ("Frozen" in old.flags):
        needed = rules.freeze_requirement if frozen else rules.thaw_requirement
        return 100 * sum(("Frozen" in t.flags) == frozen for t in nearby) // len(ring) >= needed
    return True


def _with_terrain(game: Game, position: Position, tile: Tile, terrain: Terrain) -> Tile:
    """The tile with another terrain, less the extras that cannot stay on it."""
    changed, extras = _altered(tile, terrain.name, tile.extras), game.ruleset.extras
    for name in filter(tile.extras.__contains__, extras) if tile.extras else ():
        if not _stays(game, position, changed, extras[name]):
            changed = _altered(tile, terrain.name, changed.extras - {name})
    return changed


def _stays(game: Game, position: Position, tile: Tile, extra: Extra) -> bool:
    terrain = game.ruleset.terrains[tile.terrain]
    if "TerrChangeRemoves" in extra.flags:
        return False
    if "Resource" in extra.causes:
        return extra.name in terrain.resources
    if extra.road is not None and "River" in extra.road.flags:
        return "CanHaveRiver" in terrain.flags
    about_the_tile = [req for req in extra.reqs if req.range in ("Tile", "Adjacent", "CAdjacent")]
    return all(time for _, time in _build_times(terrain, extra)) and meets(
        Target(game, None, position, tile), about_the_tile, possible=True
    )
