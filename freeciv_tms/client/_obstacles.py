"""Why the server ignored an order, in words, wherever the ruleset and the game tell."""

from collections.abc import Iterable

from freeciv_tms.game import City, Game, Position, Production, Requirement, Unit, UnitType

SHIP_PARTS = ("SS_Structural", "SS_Component", "SS_Module")
NUKES = ("Explode Nuclear", "Nuke City", "Nuke Units")


def unmet(
    game: Game, thing: str, reqs: Iterable[Requirement], city: City | None = None
) -> str | None:
    """What a thing needs that the player, or one of its cities, lacks."""
    tile = city.position if city else None
    lacking = [req for req in reqs if not game.meets([req], city=city, tile=tile, possible=True)]
    return f"{thing} needs {' and '.join(req.in_words() for req in lacking)}" if lacking else None


def to_research(game: Game, name: str) -> str | None:
    tech = game.ruleset.techs[name]
    earlier = dict.fromkeys(filter(None, (*tech.parents, tech.root)))
    needs = [Requirement("Tech", other, "Player") for other in earlier if other != name]
    return unmet(game, name, [*needs, *tech.reqs])


def to_production(game: Game, city: City, item: Production) -> str | None:
    if city.did_buy and city.shield_stock:
        return f"{city.name} has bought its production this turn, and cannot change it"
    if item.kind == "unit":
        return _to_unit(game, city, game.ruleset.unit_types[item.name])
    name, building = item.name, game.ruleset.buildings[item.name]
    if name in city.buildings:
        return f"{city.name} has {name} already"
    if name in game.wonders or name in game.destroyed_wonders:
        return f"{name} has been built, and the world has only one"
    if game.is_obsolete(name, city=city):
        return f"{name} is obsolete"
    effects = (effect for type in SHIP_PARTS for effect in game.ruleset.effects_of(type))
    is_part = any(req.name == name for effect in effects for req in effect.reqs)
    if reason := unmet(game, name, building.reqs, city):
        return reason
    if is_part and game.effect("Enable_Space") <= 0:
        return _lacks_effect(game, name, "Enable_Space")
    return "the spaceship can take no more such parts" if is_part else None


def _to_unit(game: Game, city: City, kind: UnitType) -> str | None:
    ruleset = game.ruleset
    if kind.flags & {"NoBuild", "BarbarianOnly"}:
        return f"{kind.name} cannot be built"
    if reason := unmet(game, kind.name, kind.reqs, city):
        return reason
    for successor in ruleset._successors(kind.name):
        if game.meets(successor.reqs, city=city):
            return f"{kind.name} is obsolete, now that we can build {successor.name}"
    if "Unique" in kind.flags and any(unit.type == kind.name for unit in game.units.values()):
        return f"a nation may have only one {kind.name}"
    is_bomb = any(
        enabler.action in NUKES and game.meets(enabler.actor_reqs, unit=kind.name, possible=True)
        for enabler in ruleset.enablers
    )
    if is_bomb and game.effect("Enable_Nuke") <= 0:
        return _lacks_effect(game, kind.name, "Enable_Nuke")
    around = (city.position, *game.map.grid.neighbours(city.position))
    if "BuildAnywhere" not in kind.class_flags and not any(_suits(game, kind, p) for p in around):
        return f"{city.name} is next to no terrain that {kind.name} can enter"
    return None


def _lacks_effect(game: Game, thing: str, type: str) -> str:
    ways = (unmet(game, thing, effect.reqs) for effect in game.ruleset.effects_of(type))
    return next(filter(None, ways), f"the ruleset never allows {thing}")


def _suits(game: Game, kind: UnitType, position: Position) -> bool:
    tile = game.map.tiles.get(position)
    return tile is None or kind.unit_class in game.ruleset.terrains[tile.terrain].native_to


def to_sale(game: Game, city: City, name: str) -> str | None:
    if name not in city.buildings:
        return f"{city.name} has no {name}"
    if game.ruleset.buildings[name].genus != "Improvement":
        return f"{name} cannot be sold"
    return f"{city.name} has sold a building this turn already" if city.did_sell else None


def to_step(game: Game, unit: Unit, position: Position) -> str | None:
    city = game.city_at(position)
    if city and game.relation(city.owner) not in ("Team", "Alliance"):
        return f"{city.name} is a foreign city: attack its defenders, then perform Conquer City"
    for other in game.units_at(position):
        if game.relation(other.owner) not in ("Team", "Alliance"):
            return f"a foreign unit, {other.type}, stands at {position}"
    if not city and not _suits(game, game.ruleset.unit_types[unit.type], position):
        return f"{unit.type} cannot enter {game.map.tiles[position].terrain}"
    return None
