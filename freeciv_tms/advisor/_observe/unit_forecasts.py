"""What our units cost their cities, and what their upgrades would cost."""

from collections.abc import Iterator, Sequence
from functools import partial

from freeciv_tms import facts
from freeciv_tms.advisor._observe.city_facts import Town
from freeciv_tms.advisor._observe.forecasts import difference
from freeciv_tms.advisor._observe.ruleset_facts import roles_of
from freeciv_tms.advisor._observe.view import Section, View, plain
from freeciv_tms.engine import Fact
from freeciv_tms.game import City, Unit


def sections(view: View, towns: Sequence[Town]) -> Iterator[Section]:
    game = view.game
    for town in towns:
        if units := game.supported_by(town.city.id):
            here = town.city.position
            key = town.key, [(u.id, town.model.misses(u), u.position == here) for u in units]
            yield Section(f"the upkeep of {town.name}'s units", key, partial(_upkeep, town, units))
    yield plain("the upgrades of our soldiers", _upgrades(view))


def _upkeep(town: Town, units: Sequence[Unit]) -> Iterator[Fact]:
    before = town.model
    for unit in units:
        action, after = facts.Disband(facts.Unit(unit.id)), before.without_unit(unit)
        yield from difference(action, before, after)
        if saved := before.treasury_upkeep - after.treasury_upkeep:
            yield facts.Gain(action, "treasury", saved)
        if before.misses(unit) and after.luxury_margin > before.luxury_margin:
            yield facts.MissedAtHome(facts.Unit(unit.id), town.name)


def _upgrades(view: View) -> Iterator[Fact]:
    game, kinds = view.game, view.game.ruleset.unit_types
    for unit in game.units.values():
        old, city = kinds[unit.type], game.city_at(unit.position)
        if not (old.obsolete_by and isinstance(city, City) and "defender" in roles_of(old)):
            continue
        line = reversed(game.ruleset._successors(old.name))
        new = next((kind for kind in line if game.meets(kind.reqs, city=city)), old)
        if new is not old and game.can(unit, "Upgrade Unit"):
            shields = max(0, (new.cost - old.cost // 2) * game.settings.shieldbox // 100)
            price = (
                (2 * shields + shields**2 // 20) * (100 + game.effect("Upgrade_Price_Pct")) // 100
            )
            yield facts.UpgradePrice(facts.Unit(unit.id), facts.UnitType(new.name), price)
