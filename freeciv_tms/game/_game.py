"""One player's view of one turn, and the questions that its ruleset can answer about it.

A game is a value: the mappings in it are never changed after it is made, so what is derived from
them can be cached. The next turn, or a what-if, is another game that shares what did not change.
"""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any

import attrs

from freeciv_tms._storage import StrPath
from freeciv_tms.game._description import game_fields, to_dict
from freeciv_tms.game._grid import Position
from freeciv_tms.game._map import Map, Tile
from freeciv_tms.game._names import choose
from freeciv_tms.game._pieces import City, ForeignCity, Player, Relation, Rival, TradeRoute, Unit
from freeciv_tms.game._queries import actions, combat, effects, requirements, research, work
from freeciv_tms.game._queries.revolution import revolting
from freeciv_tms.game._queries.target import Target
from freeciv_tms.game._queries.trade import RouteTerms, route_terms
from freeciv_tms.game._queries.work import Work
from freeciv_tms.game._ruleset.parameters import Settings
from freeciv_tms.game._ruleset.ruleset import Requirement, Ruleset


# With slots, attrs gives a class with cached properties a __getattr__, which slows every lookup.
@attrs.frozen(repr=False, kw_only=True, slots=False, getstate_setstate=True)
class Game:
    """What one player can know in one turn. `exact` is false where `warnings` say why."""

    ruleset: Ruleset
    turn: int
    year: int = 0
    map: Map
    player: Player
    cities: Mapping[int, City] = attrs.Factory(dict)
    units: Mapping[int, Unit] = attrs.Factory(dict)
    rivals: Mapping[int, Rival] = attrs.Factory(dict)
    foreign_cities: Mapping[int, ForeignCity] = attrs.Factory(dict)
    foreign_units: Mapping[int, Unit] = attrs.Factory(dict)
    wonders: Mapping[str, int] = attrs.Factory(dict)  # the owner of each standing great wonder
    destroyed_wonders: frozenset[str] = frozenset()
    world_techs: frozenset[str] = frozenset()  # known to anyone, ever
    settings: Settings = attrs.Factory(Settings)
    exact: bool = True
    warnings: tuple[str, ...] = ()

    def __repr__(self) -> str:
        return (
            f"<Game {self.ruleset.name}, turn {self.turn}: {self.player.name}"
            f" ({self.player.nation}), {len(self.cities)} cities, {len(self.units)} units>"
        )

    @staticmethod
    def from_dict(data: Mapping[str, Any], *, data_dir: StrPath | None = None) -> "Game":
        """The game that plain data describes. Raises `ReadError`, naming the item at fault."""
        return Game(**game_fields(data, data_dir))

    def to_dict(self) -> dict[str, Any]:
        """The game as JSON data, which `from_dict` turns back into it."""
        return to_dict(**attrs.asdict(self, recurse=False))

    def city(self, which: int | str) -> City:
        """The player's city with this id or name, in any case. Raises `NotFound`.

        As in facts, a name that several share means the oldest, and "Name #id" each of the others.
        """
        if isinstance(which, int) and which in self.cities:
            return self.cities[which]
        if isinstance(which, str) and which in self._cities_called:
            return self._cities_called[which]
        names = {city.id: [city.name] for city in self.cities.values()}
        return self.cities[choose(which, names, f"city of {self.player.name}")]

    def city_at(self, position: Position) -> City | ForeignCity | None:
        """The city, own or foreign, that is known to stand on a tile."""
        return self._cities_at.get(position)

    def units_at(self, position: Position) -> tuple[Unit, ...]:
        """The units, own and foreign, that can be seen on a tile."""
        return self._units_at.get(position, ())

    def supported_by(self, city: int) -> tuple[Unit, ...]:
        """The units whose home is the city with this id."""
        return self._units_of.get(city, ())

    def relation(self, player: int) -> Relation:
        """How we stand with a player. With ourselves we are a "Team"."""
        if player == self.player.number:
            return "Team"
        return self.rivals[player].relation if player in self.rivals else "Never met"

    def bulbs_to(self, tech: str) -> int:
        """The research still to be done to reach a tech, less what rivals are known to leak."""
        return research.bulbs_to(self, tech)

    @property
    def tech_upkeep(self) -> int:
        """The bulbs a turn that it takes to keep the known techs."""
        told = self.player.tech_upkeep
        return research.upkeep(self) if told is None else told

    def _route_terms(self, city: City, route: TradeRoute) -> RouteTerms:
        """What decides a trade route's value to a city, which may be a changed copy."""
        return route_terms(self, city, route)

    def with_tiles(self, changes: Mapping[Position, Tile]) -> "Game":
        """This game with some tiles replaced."""
        game = attrs.evolve(self, map=self.map.with_tiles(changes))
        for shared in ("_memo", "_cities_at", "_units_at", "_units_of", "_built"):
            object.__setattr__(game, shared, getattr(self, shared))
        return game

    def with_city(self, city: City) -> "Game":
        """This game with one of the player's cities replaced or added."""
        return attrs.evolve(self, cities={**self.cities, city.id: city})

    def meets(
        self,
        reqs: Iterable[Requirement],
        *,
        city: City | None = None,
        tile: Position | None = None,
        as_if: Tile | None = None,
        output: str | None = None,
        specialist: str | None = None,
        unit: Unit | str | None = None,
        building: str | None = None,
        action: str | None = None,
        other_player: int | None = None,
        possible: bool = False,
    ) -> bool:
        """Whether the player meets all of these requirements, for the things named.

        `as_if` stands in for what is on `tile`, and `unit` is a unit or the name of a type. A
        requirement about something not named, or not known, counts as met only if `possible`.
        """
        target = Target(
            self, city, tile, as_if, output, specialist, unit, building, action, other_player
        )
        return requirements.meets(target, reqs, possible)

    def effect(
        self,
        type: str,
        *,
        city: City | None = None,
        tile: Position | None = None,
        as_if: Tile | None = None,
        output: str | None = None,
        specialist: str | None = None,
        unit: Unit | str | None = None,
        building: str | None = None,
        action: str | None = None,
        other_player: int | None = None,
    ) -> int:
        """The sum of the effects of one type whose requirements are met, scaled by policies.

        `city` may be a changed copy of one of the game's. A wonder's reach beyond its own city is
        judged by the game's cities, so try a new wonder with `with_city`.
        """
        total, open_effects = effects.narrowed(self, type, output, specialist)
        if not open_effects:
            return total
        target = Target(
            self, city, tile, as_if, output, specialist, unit, building, action, other_player
        )
        return total + effects.total(target, open_effects)

    def unknown_requirements(self, effect_types: Iterable[str]) -> tuple[str, ...]:
        """Warnings of what `meets` cannot judge, in these effects and in all that can be built."""
        return effects.unknown_requirements(self.ruleset, effect_types)

    def is_obsolete(self, building: str, *, city: City | None = None) -> bool:
        """Whether a building has ceased to have any effect for the player, or in that city."""
        return requirements.is_obsolete(Target(self, city), building)

    def works(
        self, position: Position, *, unit: Unit | str | None = None, as_if: Tile | None = None
    ) -> tuple[Work, ...]:
        """The work that is legal on a tile now, for this unit or unit type.

        Left out, `unit` stands for any kind of worker that the player has or has the techs for.
        Pass a work's `result` as `as_if` to learn what could follow it.
        """
        return work.legal_works(self, position, unit, as_if)

    @property
    def _techs_for_work(self) -> frozenset[str]:
        """Those of the player's techs on which `works` may depend, for a given unit."""
        return self.player.techs & work.techs_for_work(self.ruleset)

    def improved(self, position: Position, extra: str, *, as_if: Tile | None = None) -> Tile:
        """The tile with this extra, less those that conflict with it, be that legal or not."""
        return work.with_extra(self.ruleset, as_if or self.map.tiles[position], extra)

    def can_found_city(self, position: Position, *, unit: Unit | str | None = None) -> bool:
        """Whether a settler standing on the tile, with moves left, could found a city there."""
        return work.can_found_city(self, position, unit)

    def as_city_centre(self, position: Position) -> Tile:
        """The tile as it would be under a new city, with the roads that a centre gets for free."""
        return work.as_city_centre(self, position)

    def can(self, unit: Unit, action: str, target: Position | int | None = None) -> bool:
        """Whether, for all that the player knows, the ruleset lets a unit do this action now.

        The target is a position or a unit's id, by default the unit's own tile. To ask about
        another place or a fresh turn, pass a changed copy of the unit.
        """
        return self.why_cannot(unit, action, target) is None

    def why_cannot(
        self, unit: Unit, action: str, target: Position | int | None = None
    ) -> str | None:
        """What makes `can` false, in words, or None. Raises `NotFound` for a misspelt action."""
        return actions.why_cannot(self, unit, action, target)

    def attack_odds(
        self, attacker: Unit, position: Position, *, defenders: Iterable[Unit] | None = None
    ) -> float:
        """The chance that an attack kills the best defender among the units seen on a tile.

        It is 0 if none is seen that the attacker could fight, as in a foreign city. `defenders`
        are supposed to stand there instead. No unit need be in the game, or be ours; an attacker
        without moves is taken to have rested.
        """
        return combat.attack_odds(self, attacker, position, defenders)

    def _revolting(self, government: str) -> Player:
        """The player once a revolution has begun. A random length is taken as a middling one."""
        return revolting(self, government)

    @cached_property
    def _stand_ins(self) -> dict[int, "Game"]:
        """The games that stand in for rivals' own, by player."""
        return {}

    @cached_property
    def _cities_called(self) -> dict[str, City]:
        called: dict[str, City] = {}
        for id, city in sorted(self.cities.items()):
            called[f"{city.name} #{id}" if city.name in called else city.name] = city
        return called

    @cached_property
    def _cities_at(self) -> dict[Position, City | ForeignCity]:
        everyones: list[City | ForeignCity] = [*self.foreign_cities.values(), *self.cities.values()]
        return {city.position: city for city in everyones}

    @cached_property
    def _units_at(self) -> dict[Position, tuple[Unit, ...]]:
        stacks: dict[Position, tuple[Unit, ...]] = {}
        for unit in (*self.units.values(), *self.foreign_units.values()):
            stacks[unit.position] = (*stacks.get(unit.position, ()), unit)
        return stacks

    @cached_property
    def _units_of(self) -> dict[int | None, tuple[Unit, ...]]:
        homes: dict[int | None, tuple[Unit, ...]] = {}
        for unit in self.units.values():
            homes[unit.home] = (*homes.get(unit.home, ()), unit)
        return homes

    @cached_property
    def _built(self) -> dict[str, City]:
        """For each building that the player owns, a city that has it."""
        return {name: city for city in self.cities.values() for name in city.buildings}

    @cached_property
    def _memo(self) -> dict[Any, Any]:
        """What has been worked out for this player without looking at the map."""
        return {}
