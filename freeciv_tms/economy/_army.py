"""What a city's units cost it, and what they do to its mood."""

import math
from typing import NamedTuple

from freeciv_tms.economy._effects import Sums
from freeciv_tms.economy._outputs import NOTHING, Outputs, total
from freeciv_tms.game import City, Game, Position, Unit, UnitType

_FORT_RANGE = 3  # a fort this near a friendly city counts as home


class Army(NamedTuple):
    """The units of one city, by type."""

    supported: tuple[str, ...] = ()
    in_the_field: tuple[str, ...] = ()  # those of them whose absence is felt
    garrison: int = 0  # military units in the city, whoever supports them

    def with_unit(self, kind: UnitType) -> "Army":
        """With a new unit that stays at home."""
        felt = (kind.name,) if "FieldUnit" in kind.flags else ()
        return Army(
            (*self.supported, kind.name),
            self.in_the_field + felt,
            self.garrison + kind.is_military,
        )

    def without_unit(self, kind: UnitType, *, afield: bool, at_home: bool) -> "Army":
        """With one unit fewer, which is in the field, in the city, or elsewhere."""
        return Army(
            _less(self.supported, kind.name),
            _less(self.in_the_field, kind.name) if afield else self.in_the_field,
            self.garrison - (at_home and kind.is_military),
        )

    def upkeep(self, game: Game, effects: Sums) -> Outputs:
        if not self.supported:
            return NOTHING
        if self.supported not in effects.upkeep:
            due = total([_upkeep(game, effects, name) for name in self.supported])
            free = effects.each("Unit_Upkeep_Free_Per_City")
            paid = [cost and max(0, cost - free[output]) for output, cost in enumerate(due)]
            effects.upkeep[self.supported] = Outputs(*paid)
        return effects.upkeep[self.supported]

    def martial_law(self, effects: Sums) -> int:
        enforcing = min(self.garrison, effects("Martial_Law_Max") or self.garrison)
        return max(0, enforcing * effects("Martial_Law_Each"))

    def war_weariness(self, game: Game, effects: Sums) -> int:
        if not self.in_the_field:
            return 0
        factor, relief = effects("Unhappy_Factor"), effects("Make_Content_Mil_Per")
        costs = [game.ruleset.unit_types[name].happy_cost * factor for name in self.in_the_field]
        felt = sum(max(0, cost - relief) for cost in costs if cost > 0)
        return felt and max(0, felt - effects("Make_Content_Mil"))


def _less(names: tuple[str, ...], name: str) -> tuple[str, ...]:
    place = names.index(name)
    return names[:place] + names[place + 1 :]


def muster(game: Game, city: City) -> Army:
    types, units = game.ruleset.unit_types, game.supported_by(city.id)
    return Army(
        tuple(sorted(unit.type for unit in units)),
        tuple(sorted(unit.type for unit in units if is_in_the_field(game, unit))),
        sum(
            u.owner == city.owner and types[u.type].is_military
            for u in game.units_at(city.position)
        ),
    )


def is_hostile(game: Game, player: int) -> bool:
    """The server counts a nation that was never met as one at war."""
    return game.relation(player) in ("War", "Never met")


def occupied_tiles(game: Game) -> frozenset[Position]:
    """Where enemy soldiers keep citizens from working."""
    types = game.ruleset.unit_types
    return frozenset(
        unit.position
        for unit in game.foreign_units.values()
        if is_hostile(game, unit.owner)
        and types[unit.type].is_military
        and "DoesntOccupyTile" not in types[unit.type].class_flags
    )


def _upkeep(game: Game, effects: Sums, name: str) -> Outputs:
    if name not in effects.upkeep:
        kind = game.ruleset.unit_types[name]
        due = Outputs(**kind.upkeep)
        if "Fanatic" in kind.flags and effects("Fanatics") > 0:
            due = NOTHING
        elif "Shield2Gold" in kind.flags and (factor := effects("Shield2Gold_Factor")) > 0:
            due = due._replace(shield=0, gold=math.ceil(0.01 * factor * due.shield))
        effects.upkeep[name] = Outputs(
            *[
                n and n * effects.about(game, "Upkeep_Factor", o, unit=name)
                for o, n in enumerate(due)
            ]
        )
    return effects.upkeep[name]


def is_in_the_field(game: Game, unit: Unit) -> bool:
    kind = game.ruleset.unit_types[unit.type]
    if kind.happy_cost <= 0:
        return False
    return "FieldUnit" in kind.flags or (
        kind.attack > 0 and kind.is_military and not _is_at_home(game, kind, unit.position)
    )


def _is_at_home(game: Game, kind: UnitType, position: Position) -> bool:
    if game.city_at(position) is not None:
        return True
    tile, settings = game.map.tiles.get(position), game.settings
    if tile is None:
        return False
    if (
        tile.owner is not None
        and "DISABLED" not in (settings.borders, settings.happyborders)
        and (
            tile.owner == game.player.number
            or (settings.happyborders == "ALLIED" and _is_allied(game, tile.owner))
        )
    ):
        return True
    extras = (game.ruleset.extras[name] for name in tile.extras)
    if not any("NoAggressive" in e.flags and kind.unit_class in e.native_to for e in extras):
        return False
    friends = [c.position for c in game.foreign_cities.values() if _is_allied(game, c.owner)]
    friends += [city.position for city in game.cities.values()]
    return any(game.map.grid.distance(position, city) <= _FORT_RANGE for city in friends)


def _is_allied(game: Game, player: int) -> bool:
    return game.relation(player) in ("Alliance", "Team")
