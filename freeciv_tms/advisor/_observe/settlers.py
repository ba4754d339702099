"""The sites of the settlers that we have, and of the next that each city could train."""

from collections.abc import Iterator

from freeciv_tms import facts
from freeciv_tms._rounding import divided_up
from freeciv_tms.advisor._observe.ruleset_facts import roles_of, trainable
from freeciv_tms.advisor._observe.view import city_names
from freeciv_tms.advisor._observe.voyages import Ferries
from freeciv_tms.economy import CityModel, Economy
from freeciv_tms.engine import Fact
from freeciv_tms.game import Production, Unit, UnitType
from freeciv_tms.terrain import QualitativeMap, Settler, Settling, Sites

NEVER = 99  # turns
_NOT_BEGUN = 20
"""In sharing out sites, a city that has not begun its settler counts as this many turns later."""


def settler_facts(economy: Economy, map: QualitativeMap, style: Settling) -> Iterator[Fact]:
    game, sites, ferries = economy.game, Sites(map, style), Ferries(map)
    types, names = game.ruleset.unit_types, city_names(game)
    units = [unit for _, unit in sorted(game.units.items())]
    settlers = [Settler(unit) for unit in units if "settler" in roles_of(types[unit.type])]
    founders = [kind for kind in trainable(game.ruleset) if "settler" in roles_of(kind)]
    ready: dict[int, int] = {}
    for town in economy:
        city = town.city
        if kind := next((k for k in founders if game.meets(k.reqs, city=city)), None):
            item, rate = Production("unit", kind.name), max(town.report.surplus.shield, 1)
            lacking, wait = town.build_cost(item) - town.shields_towards(item), _wait(town, kind)
            name = facts.UnitType(kind.name)
            yield facts.SettlerWait(names[city.id], name, wait, rate * wait - lacking)
            unborn = Unit(id=0, type=name, owner=city.owner, position=city.position, home=city.id)
            ready[city.id] = max(1, wait, divided_up(lacking, rate))
            late = 0 if city.production == item and city.shield_stock else _NOT_BEGUN
            settlers.append(Settler(unborn, ready=ready[city.id] + late))
    settlers.sort(key=lambda settler: settler.ready)
    for site in sites.assign(settlers, by_sea=ferries.turns if ferries else None):
        assert site.settler
        unit, tile = site.settler.unit, facts.Tile(site.position)
        if site.settler.ready and unit.home is not None:
            yield facts.SiteAwaits(names[unit.home], tile, ready[unit.home] + round(site.walk))
        elif leg := ferries.leg(site):
            yield leg
        else:
            yield facts.SiteFor(facts.Unit(unit.id), tile, round(site.score), round(site.walk))
    yield from ferries.outlook(sites.candidates())


def _wait(town: CityModel, kind: UnitType) -> int:
    """The turns until the city is larger than the unit's cost in citizens."""
    sizes, food = kind.pop_cost + 1 - town.city.size, town.report.surplus.food
    if sizes <= 0:
        return 0
    if food < max(1, town.unit_upkeep(kind.name).food):  # it could not feed the settler
        return NEVER
    refill = town.granary_size * (100 - town.bonus("Growth_Food")) // 100
    lacking = town.granary_size + (sizes - 1) * refill - town.city.food_stock
    return max(sizes, divided_up(lacking, food))
