"""The facts that no built-in rule reads any more, for the packs that do."""

from collections.abc import Iterator

from freeciv_tms import facts
from freeciv_tms.advisor._observe.course import Course
from freeciv_tms.advisor._observe.ruleset_facts import causes_of, roles_of
from freeciv_tms.engine import Fact
from freeciv_tms.game import Production, Ruleset

KINDS = (facts.Helps, facts.Levy, facts.RateLimits, facts.WorksSea)


def superseded_facts(course: Course) -> Iterator[Fact]:
    game, economy = course.view.game, course.view.economy
    ruleset = game.ruleset
    yield from _uses(ruleset)
    if course.towns and ruleset.parameters.changable_tax:
        tax, luxury, _ = course.new_rates or game.player.rates
        yield facts.RateLimits(tax, luxury, economy.max_rate // 10 * 10)
    soldiers = [
        kind
        for kind in ruleset.unit_types.values()
        if kind.attack and "soldier" in roles_of(kind) and game.meets(kind.reqs)
    ]
    for town in course.towns:
        terrains = (game.map.tiles[position].terrain for position in town.city.worked)
        if sea := sum(ruleset.terrains[terrain].oceanic for terrain in terrains):
            yield facts.WorksSea(town.name, sea)
        for kind in soldiers:
            if price := town.price_of(Production("unit", kind.name)):
                strength = (kind.attack + kind.defense) * kind.hp * kind.firepower
                yield facts.Levy(town.name, facts.UnitType(kind.name), strength, price)


def _uses(ruleset: Ruleset) -> Iterator[Fact]:
    uses: dict[facts.Resource, list[str]] = {
        "food": causes_of(ruleset, "Building", "Output_Add_Tile", "food"),
        "growth": causes_of(ruleset, "Building", "Growth_Food"),
        "luxury": causes_of(ruleset, "Building", "Make_Content"),
        "science": causes_of(ruleset, "Building", "Output_Bonus", "science"),
    }
    for use, names in uses.items():
        plain = (name for name in names if not ruleset.buildings[name].is_wonder)
        yield from (facts.Helps(facts.Building(name), use) for name in plain)
