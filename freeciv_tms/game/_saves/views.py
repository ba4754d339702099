"""From everything in a save to what one player can know: the same as a server would send.

A save does not store what is in sight, so that is worked out from the vision of cities, units,
bases and borders, the player's own and those of whoever shares theirs.
"""

import typing
from collections.abc import Iterator, Mapping

import attrs

from freeciv_tms._memo import memoized
from freeciv_tms.game._files.sections import Record, Row
from freeciv_tms.game._game import Game
from freeciv_tms.game._grid import Position
from freeciv_tms.game._map import Map, Tile
from freeciv_tms.game._names import choose
from freeciv_tms.game._pieces import City, ForeignCity, Player, Relation, Rival, TradeRoute, Unit
from freeciv_tms.game._queries import research
from freeciv_tms.game._saves.save import Save
from freeciv_tms.game._saves.saved_map import SavedMap
from freeciv_tms.game._saves.saved_pieces import SavedPieces

_RELATIONS: dict[str, Relation] = {name: name for name in typing.get_args(Relation)}
_ALLIED = ("Alliance", "Team")
_WIDEST_VISION_SQ = 400


class Views(Mapping[int, Game]):
    """Each player's game by player number, made when it is first asked for."""

    def __init__(self, save: Save) -> None:
        self._save = save
        self._map = SavedMap(save)
        self._pieces = SavedPieces(save, self._map)

    def __repr__(self) -> str:
        return f"<Games of {len(self)} players in {self._save.file.source}>"

    def __getitem__(self, player: int) -> Game:
        if player not in self._save.players:
            raise KeyError(player)
        return self._view(player)

    def __iter__(self) -> Iterator[int]:
        return iter(self._save.players)

    def __len__(self) -> int:
        return len(self._save.players)

    def number_of(self, player: int | str | None) -> int:
        """The player meant: by number, leader or nation; else the only human, or the largest."""
        sections = self._save.players
        if player is not None:
            names = {n: [s.text("name"), s.text("nation", "")] for n, s in sections.items()}
            return choose(player, names, f"player in {self._save.file.source}")
        alive = [n for n in sections if sections[n].flag("is_alive", True)] or list(sections)
        humans = [n for n in alive if "ai" not in sections[n].texts("flags")]
        if len(humans) == 1:
            return humans[0]
        return max(alive, key=lambda n: sections[n].number("ncities", 0))

    @memoized
    def _possessions(self, player: int) -> Game:
        """A game of nothing but the player's own pieces and the tiles under them."""
        save, state = self._save, self._save.file.section("game")
        cities, units = self._pieces.cities(player), self._pieces.units(player)
        places = [city.position for city in cities.values()] + [u.position for u in units.values()]
        return Game(
            ruleset=save.ruleset,
            turn=state.number("turn"),
            year=state.number("year", 0),
            map=Map(self._map.grid, self._map.true_tiles(places)),
            player=self._pieces.player(player),
            cities=cities,
            units=units,
            wonders=self._pieces.wonders,
            destroyed_wonders=save.named(
                save.file.section("players").text("destroyed_wonders", ""), save.buildings
            ),
            world_techs=save.named(state.text("global_advances", ""), save.techs),
            settings=save.settings,
        )

    @memoized
    def _view(self, player: int) -> Game:
        own, known = self._possessions(player), self._map.known(player)
        watchers = [self._possessions(number) for number in self._sharing_vision_with(player)]
        seen = set().union(*map(self._sight, watchers))
        # Under some rulesets a city keeps in sight only the tiles that a unit has discovered.
        if not own.settings.fogofwar:
            seen |= known
        elif known:
            seen &= known.union(own.map.tiles, *(city.worked for city in own.cities.values()))
        foreign_cities = self._foreign_cities(player, seen)
        sites = {city.position: city.id for city in foreign_cities.values()}
        rivals = {n: self._rival(own, n) for n in self._save.players if n != player}
        foreign_units = self._foreign_units(rivals, watchers, seen, sites)
        tiles = _recognised(own, self._map.tiles_for(player, known, seen, sites))
        game = attrs.evolve(
            own,
            map=Map(self._map.grid, tiles, frozenset(seen)),
            rivals=rivals,
            foreign_cities=foreign_cities,
            foreign_units=foreign_units,
            exact=not self._save.warnings,
            warnings=tuple(self._save.warnings),
        )
        cities = {id: _with_routes_as_told(game, city) for id, city in game.cities.items()}
        return attrs.evolve(game, cities=cities, player=self._with_cost_as_told(game))

    def _with_cost_as_told(self, game: Game) -> Player:
        """Where strangers leak techs too, only the cost that the server names shows how many do."""
        player, tech = game.player, game.player.researching
        if tech is None or game.ruleset.parameters.tech_leakage in ("None", "Embassies"):
            return player
        others = map(self._pieces.player, game.rivals)
        return attrs.evolve(player, tech_costs={tech: research.cost(game, tech, others)})

    def _stance(self, player: int, other: int) -> Record:
        return self._pieces.table(player, "diplstate").get(other) or Row("", {})

    def _sharing_vision_with(self, player: int) -> list[int]:
        """The player, and everyone whose sight reaches them, directly or through others."""
        found = [player]
        for receiver in found:
            found.extend(
                giver
                for giver in self._save.players
                if giver not in found and self._stance(giver, receiver).flag("gives_shared_vision")
            )
        return found

    def _sight(self, game: Game) -> set[Position]:
        """What one player sees without help."""
        ruleset, number, seen = game.ruleset, game.player.number, set[Position]()

        def look(position: Position, radius_sq: int) -> None:
            seen.update(game.map.grid.within(position, min(radius_sq, _WIDEST_VISION_SQ)))

        for city in game.cities.values():
            look(city.position, game.effect("City_Vision_Radius_Sq", city=city, tile=city.position))
            seen.update(city.worked, [city.position])
        for position, type in {(unit.position, unit.type) for unit in game.units.values()}:
            bonus = game.effect("Unit_Vision_Radius_Sq", tile=position, unit=type)
            look(position, max(ruleset.unit_types[type].vision_sq + bonus, 0))
        for position, tile in self._map.true_tiles(self._map.bases.get(number, ())).items():
            look(position, max((ruleset.extras[e].vision_sq for e in tile.extras), default=-1))
        if game.settings.borders in ("SEE_INSIDE", "EXPAND") or game.effect("Border_Vision") > 0:
            seen.update(self._map.owned.get(number, ()))
        return seen

    def _foreign_cities(self, player: int, seen: set[Position]) -> dict[int, ForeignCity]:
        pieces = self._pieces
        cities = {c.id: c for c in pieces.remembered_cities(player) if c.position not in seen}
        for id, (owner, row) in pieces.city_rows.items():
            if owner != player and self._map.position(row) in seen:
                cities[id] = pieces.from_outside(id)
        return {id: city for id, city in sorted(cities.items()) if city.owner != player}

    def _foreign_units(
        self,
        rivals: dict[int, Rival],
        watchers: list[Game],
        seen: set[Position],
        cities: Mapping[Position, int],
    ) -> dict[int, Unit]:
        grid, types = self._map.grid, self._save.ruleset.unit_types

        hideouts = [extra for extra in self._save.ruleset.extras.values() if extra.hides_units]
        friends = [watchers[0].player.number, *(n for n in rivals if rivals[n].relation in _ALLIED)]

        def in_hiding(unit: Unit) -> bool:
            at = unit.position
            covered = any(
                types[unit.type].unit_class in extra.native_to
                and extra.name in self._map.true_tiles([at])[at].extras
                for extra in hideouts
            )
            if covered and self._save.version == (3, 0):  # where its owner's allies see into it
                return not any(at in self._map.bases.get(friend, ()) for friend in friends)
            return covered

        def shows(unit: Unit) -> bool:
            if rivals[unit.owner].relation in _ALLIED:
                return True
            if unit.position in cities or unit.transported_by is not None or in_hiding(unit):
                return False
            return "Partial_Invis" not in types[unit.type].flags or any(
                near in watcher.map.tiles
                for near in grid.within(unit.position, 2)
                for watcher in watchers
            )

        units = [unit for rival in rivals for unit in self._pieces.units(rival, seen).values()]
        return {unit.id: _from_outside(unit) for unit in units if shows(unit)}

    def _rival(self, own: Game, number: int) -> Rival:
        me, section = own.player.number, self._save.players[number]
        ours, theirs = self._stance(me, number), self._stance(number, me)
        relation = _RELATIONS.get(ours.text("current", ""), "Never met")
        is_ai = "ai" in section.texts("flags")
        barbarian = section.text("ai.barb_type", "None") != "None"
        embassy = ours.flag("embassy") or (not barbarian and own.effect("Have_Embassies") > 0)
        feelings = self._pieces.table(number, "ai") if is_ai else {}
        loves = {n: row.number("love", 0) for n, row in feelings.items() if n in self._save.players}
        rival = Rival(
            number=number,
            name=section.text("name"),
            nation=section.text("nation", ""),
            relation=relation,
            turns_left=ours.number("turns_left", 0),
            contact_turns_left=ours.number("contact_turns_left", 0),
            has_reason_to_cancel=theirs.flag("has_reason_to_cancel"),
            embassy=embassy,
            gives_vision=theirs.flag("gives_shared_vision"),
            is_alive=section.flag("is_alive", True),
            is_ai=is_ai,
            barbarian=barbarian,
            team=section.number("team_no", number),
            attitude=loves.get(me),
            attitudes=loves,
            spaceship=self._pieces.spaceship(number),
        )
        in_touch = rival.contact_turns_left or theirs.number("contact_turns_left", 0)
        open_book = embassy or relation == "Team"
        return self._with_intelligence(me, rival, open_book) if in_touch or open_book else rival

    def _with_intelligence(self, me: int, rival: Rival, with_techs: bool) -> Rival:
        player = self._pieces.player(rival.number)
        return attrs.evolve(
            rival,
            government=player.government,
            gold=player.gold,
            score=player.score,
            techs=player.techs if with_techs else None,
            relations={
                other: _RELATIONS.get(row.text("current", ""), "Never met")
                for other, row in self._pieces.table(rival.number, "diplstate").items()
                if other not in (rival.number, me) and other in self._save.players
            },
        )


def _recognised(own: Game, tiles: dict[Position, Tile]) -> dict[Position, Tile]:
    """The tiles without the extras that it takes an unknown tech to see."""
    unseen = {
        name
        for name, extra in own.ruleset.extras.items()
        if extra.visible_with and extra.visible_with not in own.player.techs
    }
    if not unseen:
        return tiles
    return {
        position: attrs.evolve(tile, extras=tile.extras - unseen) if tile.extras & unseen else tile
        for position, tile in tiles.items()
    }


def _with_routes_as_told(game: Game, city: City) -> City:
    """Of a route abroad a server tells the value, and of the partner only what was last seen."""

    def as_told(route: TradeRoute) -> TradeRoute:
        if route.owner == city.owner:
            return route
        by_size = game.settings.trade_revenue_style != "SIMPLE"
        value = game._route_terms(city, route).value if by_size else None
        partner = game.foreign_cities.get(route.partner)
        if partner is None:
            here, land = city.position, game.map.tiles[city.position].continent
            return attrs.evolve(route, owner=-1, size=0, position=here, continent=land, value=value)
        return attrs.evolve(route, owner=partner.owner, size=partner.size, value=value)

    routes = tuple(map(as_told, city.trade_routes))
    return attrs.evolve(city, trade_routes=routes) if routes else city


def _from_outside(unit: Unit) -> Unit:
    return Unit(
        id=unit.id,
        type=unit.type,
        owner=unit.owner,
        position=unit.position,
        hp=unit.hp,
        veteran=unit.veteran,
        activity="idle" if unit.activity in ("goto", "explore") else unit.activity,
        activity_target=unit.activity_target,
        transported_by=unit.transported_by,
    )
