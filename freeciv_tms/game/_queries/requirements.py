"""Judging requirements, as Freeciv's common/requirements.c does.

A requirement is true, false or undecided (None): undecided when it speaks of something that the
question does not name or the player cannot know. Negation leaves undecided as it is, which is why
"not in a city with Walls" does not hold of a question that names no city.

Each requirement is compiled once into a test. Those about a tile are in `_tile_requirements`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from freeciv_tms.game._queries.target import Target, Test, of_city, of_type, of_unit
from freeciv_tms.game._queries.tile_requirements import TILE_TESTS
from freeciv_tms.game._ruleset.ruleset import Requirement

if TYPE_CHECKING:
    from freeciv_tms.game._game import Game
    from freeciv_tms.game._grid import Position
    from freeciv_tms.game._pieces import City, Rival, Unit
    from freeciv_tms.game._ruleset.ruleset import UnitType

_SHARED_RANGES = {"Player": (), "Team": ("Team",), "Alliance": ("Team", "Alliance")}
_tests: dict[Requirement, Test] = {}


def meets(target: Target, reqs: Iterable[Requirement], possible: bool = False) -> bool:
    """Whether every requirement holds; undecided ones hold only if `possible`."""
    for req in reqs:
        verdict = (_tests.get(req) or test_for(req))(target)
        if verdict is not req.present and not (possible and verdict is None):
            return False
    return True


def is_obsolete(target: Target, building: str) -> bool:
    """Whether anything that makes the building obsolete certainly holds."""
    kind = target.game.ruleset.buildings.get(building)
    if kind is None or not kind.obsolete_by:
        return False
    city = target.city
    about = Target(target.game, city, city.position if city else None, building=building)
    return any(test_for(req)(about) is req.present for req in kind.obsolete_by)


def test_for(req: Requirement) -> Test:
    """The test of whether the thing required is present. An unknown kind is always undecided."""
    if req not in _tests:
        _tests[req] = _compile(req) or _undecided
    return _tests[req]


def is_known(req: Requirement) -> bool:
    """Whether this kind of requirement, at this range, can be judged."""
    return test_for(req) is not _undecided


def _undecided(target: Target) -> None:
    return None


def _compile(req: Requirement) -> Test | None:
    compiler = _TESTS.get(req.kind) or TILE_TESTS.get(req.kind)
    try:
        return compiler(req) if compiler else None
    except ValueError:  # a word where a number belongs
        return None


def _partners(game: Game, range: str) -> list[Rival]:
    """The living rivals that a range takes in beside the player."""
    alive = [rival for rival in game.rivals.values() if rival.is_alive]
    if range == "World":
        return alive
    return [rival for rival in alive if rival.relation in _SHARED_RANGES[range]]


def _is_wide(req: Requirement) -> bool:
    return req.range == "World" or req.range in _SHARED_RANGES


def _tech(req: Requirement) -> Test | None:
    name = req.name
    if req.range == "Player":
        return lambda t: name in t.game.player.techs
    if req.range == "World":
        return lambda t: name in t.game.world_techs or name in t.game.player.techs
    return (lambda t: name in _techs_in(t.game, req.range)) if _is_wide(req) else None


def _techs_in(game: Game, range: str) -> frozenset[str]:
    if range == "World":
        return game.player.techs | game.world_techs
    return game.player.techs.union(*(rival.techs or () for rival in _partners(game, range)))


def _tech_flag(req: Requirement) -> Test | None:
    def test(target: Target) -> bool:
        known, techs = _techs_in(target.game, req.range), target.game.ruleset.techs
        return any(req.name in techs[name].flags for name in known if name in techs)

    return test if _is_wide(req) else None


def _min_techs(req: Requirement) -> Test | None:
    least = int(req.name)
    if req.range == "World":
        return lambda t: len(t.game.world_techs) >= least
    return lambda t: len(t.game.player.techs) + t.game.player.future_techs >= least


def _building(req: Requirement) -> Test | None:
    name, stands = req.name, _building_stands(req)
    if stands is None:
        return None

    def test(target: Target) -> bool | None:
        verdict = stands(target)
        return verdict if verdict is False or not is_obsolete(target, name) else False

    return test


def _building_stands(req: Requirement) -> Test | None:
    name = req.name

    def on_continent(target: Target) -> bool | None:
        if target.city is None:
            return None
        home, tiles = target.game._built.get(name), target.game.map.tiles
        here = tiles[target.city.position].continent
        return home is not None and tiles[home.position].continent == here

    def widely(target: Target) -> bool:
        game = target.game
        if name in game._built or (req.survives and name in game.player.lost_wonders):
            return True
        if req.range == "World":
            return name in game.wonders or (req.survives and name in game.destroyed_wonders)
        owner = game.wonders.get(name)
        return owner is not None and any(r.number == owner for r in _partners(game, req.range))

    match req.range:
        case "City":
            return lambda t: None if t.city is None else name in t.city.buildings
        case "TradeRoute":
            return of_city(req, lambda game, city: name in city.buildings)
        case "Local":
            return lambda t: None if t.building is None else t.building == name
        case "Continent":
            return on_continent
    return widely if _is_wide(req) else None


def _building_flag(req: Requirement) -> Test | None:
    def in_city(game: Game, city: City) -> bool:
        return any(req.name in game.ruleset.buildings[name].flags for name in city.buildings)

    if req.range != "Local":
        return of_city(req, in_city)
    return lambda t: req.name in t.game.ruleset.buildings[t.building].flags if t.building else None


def _genus(req: Requirement) -> Test:
    return lambda t: t.game.ruleset.buildings[t.building].genus == req.name if t.building else None


def _nations(req: Requirement, members: Callable[[Game], Iterable[str]]) -> Test | None:
    def test(target: Target) -> bool:
        game = target.game
        others = game.rivals.values() if req.survives else _partners(game, req.range)
        return not {game.player.nation, *(r.nation for r in others)}.isdisjoint(members(game))

    return test if _is_wide(req) else None


def _nationality(req: Requirement) -> Test | None:
    def lives_in(game: Game, city: City) -> bool:
        nations = {r.number: r.nation for r in game.rivals.values()}
        nations[game.player.number] = game.player.nation
        return any(nations.get(number) == req.name for number in city.nationalities)

    return of_city(req, lives_in)


def _stands_with(game: Game, other: int, relation: str) -> bool:
    rival = game.rivals.get(other)
    if rival is None:
        return False
    match relation:
        case "foreign" | "is foreign":
            return True
        case "has embassy" | "has real embassy":
            return rival.embassy
        case "receives shared vision":
            return rival.gives_vision
    return rival.relation.lower() == relation


_RELATIONS = {
    "war", "cease-fire", "armistice", "peace", "alliance", "team", "never met", "foreign",
    "is foreign", "has embassy", "has real embassy", "receives shared vision",
}  # fmt: skip


def _relation(req: Requirement) -> Test | None:
    name = req.name.lower()
    if name not in _RELATIONS:
        return None
    if req.range == "Player":
        return lambda t: any(
            _stands_with(t.game, r.number, name) for r in _partners(t.game, "World")
        )
    if req.range != "Local":
        return None
    if req.kind == "DiplRel":
        return lambda t: None if t.other is None else _stands_with(t.game, t.other, name)

    def with_tile_owner(target: Target) -> bool | None:
        owner = target.tile.owner if target.tile else None
        return None if owner is None else _stands_with(target.game, owner, name)

    return with_tile_owner


def _age(req: Requirement) -> Test | None:
    age = int(req.name)
    if req.range == "Player":
        return lambda t: t.game.player.turns_alive >= age
    if req.range == "Local":
        return of_unit(
            lambda game, unit: None if unit.born is None else game.turn - unit.born >= age
        )
    return of_city(req, lambda game, city: game.turn - city.turn_founded >= age)


def _culture(req: Requirement) -> Test | None:
    least = int(req.name)

    def of(game: Game, city: City) -> int:
        performance = game.effect("Performance", city=city, tile=city.position)
        return city.history + performance * (100 + game.effect("Culture_Pct", city=city)) // 100

    def national(target: Target) -> bool:
        game = target.game
        own = game.effect("National_Performance") * (100 + game.effect("Culture_Pct")) // 100
        return game.player.history + own + sum(of(game, c) for c in game.cities.values()) >= least

    if req.range == "Player":
        return national
    return of_city(req, lambda game, city: of(game, city) >= least)


def _min_size(req: Requirement) -> Test | None:
    least = int(req.name)

    def with_partners(target: Target) -> bool | None:
        if (city := target.city) is None:
            return None
        return city.size >= least or any(route.size >= least for route in city.trade_routes)

    if req.range == "TradeRoute":
        return with_partners
    return lambda t: None if t.city is None else t.city.size >= least


def _foreign_pct(req: Requirement) -> Test | None:
    least = int(req.name)

    def foreign(game: Game, city: City) -> bool:
        others = sum(n for player, n in city.nationalities.items() if player != city.owner)
        return others * 100 // city.size >= least

    return of_city(req, foreign)


_CITY_STATUS: dict[str, Callable[[Game, City], bool]] = {
    "ownedbyoriginal": lambda game, city: city.original_owner in (city.owner, None),
    "transferred": lambda game, city: city.original_owner not in (city.owner, None),
    "starved": lambda game, city: city.had_famine,
    "disorder": lambda game, city: city.anarchy > 0,
    "celebration": lambda game, city: city.rapture > 0,
}


def _city_status(req: Requirement) -> Test | None:
    status = _CITY_STATUS.get(req.name.lower())
    return of_city(req, status) if status else None


def _counter(req: Requirement) -> Test | None:
    def reached(game: Game, city: City) -> bool:
        return city.counters.get(req.name, 0) >= game.ruleset.parameters.counters.get(req.name, 1)

    return of_city(req, reached)


def _goods(req: Requirement) -> Test | None:
    def receives(game: Game, city: City) -> bool:
        return any(r.goods == req.name and r.direction != "From" for r in city.trade_routes)

    return of_city(req._replace(range="City"), receives)


def is_native(game: Game, kind: UnitType, position: Position) -> bool:
    """Whether a tile is known to be a unit type's own ground, by its terrain or by an extra."""
    ruleset, tile = game.ruleset, game.map.tiles.get(position)
    if tile is None:
        return False
    return kind.unit_class in ruleset.terrains[tile.terrain].native_to or any(
        kind.unit_class in extra.native_to and "NativeTile" in extra.flags
        for extra in map(ruleset.extras.__getitem__, tile.extras)
    )


def _on_native_tile(game: Game, unit: Unit) -> bool:
    return is_native(game, game.ruleset.unit_types[unit.type], unit.position)


def _in_native_extra(game: Game, unit: Unit) -> bool:
    ruleset, extras = game.ruleset, game.map.tiles[unit.position].extras
    unit_class = ruleset.unit_types[unit.type].unit_class
    return any(unit_class in ruleset.extras[name].native_to for name in extras)


_UNIT_STATES: dict[str, Callable[[Game, Unit], bool]] = {
    "transported": lambda game, unit: unit.transported_by is not None,
    "transporting": lambda game, unit: any(
        other.transported_by == unit.id for other in game.units_at(unit.position)
    ),
    "hashomecity": lambda game, unit: unit.home is not None,
    "ondomestictile": lambda game, unit: game.map.tiles[unit.position].owner == unit.owner,
    "onnativetile": _on_native_tile,
    "innativeextra": _in_native_extra,
    "onlivabletile": lambda game, unit: (
        game.city_at(unit.position) is not None or _on_native_tile(game, unit)
    ),
}


def _unit_state(req: Requirement) -> Test | None:
    state = _UNIT_STATES.get(req.name.lower())
    return of_unit(state) if state else None


def _at_least(req: Requirement, amount: Callable[[Unit], int]) -> Test:
    least = int(req.name)
    return of_unit(lambda game, unit: amount(unit) >= least)


def _number(req: Requirement, amount: Callable[[Game], int]) -> Test:
    least = int(req.name)
    return lambda t: amount(t.game) >= least


def _topology(req: Requirement) -> Test | None:
    traits = {"iso": "iso", "hex": "hex", "wrapx": "wrap_x", "wrapy": "wrap_y"}
    trait = traits.get(req.name.lower())
    return (lambda t: bool(getattr(t.game.map.grid, trait))) if trait else None


def _ai_level(req: Requirement) -> Test:
    renamed = {"handicapped", "restricted"}
    levels = renamed if req.name.lower() in renamed else {req.name.lower()}
    return lambda t: (t.game.player.ai_level or "").lower() in levels


def _output(req: Requirement) -> Test:
    output = req.name.lower()
    return lambda t: t.output == output


_TESTS: dict[str, Callable[[Requirement], Test | None]] = {
    "None": lambda req: lambda t: True,
    "Tech": _tech,
    "TechFlag": _tech_flag,
    "MinTechs": _min_techs,
    "Gov": lambda req: lambda t: t.game.player.government == req.name,
    "Style": lambda req: lambda t: t.game.player.style == req.name,
    "Achievement": lambda req: (
        (lambda t: req.name in t.game.player.achievements) if req.range == "Player" else None
    ),
    "AI": _ai_level,
    "Nation": lambda req: _nations(req, lambda game: [req.name]),
    "NationGroup": lambda req: _nations(req, lambda g: g.ruleset.nation_groups.get(req.name, ())),
    "DiplRel": _relation,
    "DiplRelTile": lambda req: _relation(req) if req.range == "Local" else None,
    "MinCities": lambda req: _number(req, lambda game: len(game.cities)),
    "MinYear": lambda req: _number(req, lambda game: game.year),
    "Topology": _topology,
    "Wrap": _topology,
    "ServerSetting": lambda req: lambda t: req.name in t.game.settings.switches,
    "Building": _building,
    "BuildingFlag": _building_flag,
    "BuildingGenus": _genus,
    "MinSize": _min_size,
    "MinCulture": _culture,
    "MinForeignPct": _foreign_pct,
    "Nationality": _nationality,
    "CityStatus": _city_status,
    "Counter": _counter,
    "Good": _goods,
    "Age": _age,
    "OutputType": _output,
    "Specialist": lambda req: lambda t: t.specialist == req.name,
    "Action": lambda req: lambda t: t.action == req.name,
    "UnitType": lambda req: of_type(lambda kind: kind.name == req.name),
    "UnitFlag": lambda req: of_type(lambda kind: req.name in kind.flags),
    "UnitClass": lambda req: of_type(lambda kind: kind.unit_class == req.name),
    "UnitClassFlag": lambda req: of_type(lambda kind: req.name in kind.class_flags),
    "UnitState": _unit_state,
    "Activity": lambda req: of_unit(lambda game, unit: unit.activity == req.name.lower()),
    "MinVeteran": lambda req: _at_least(req, lambda unit: unit.veteran),
    "MinMoveFrags": lambda req: _at_least(req, lambda unit: unit.moves_left),
    "MinHitPoints": lambda req: _at_least(req, lambda unit: unit.hp),
}
