"""What a city can produce, and what it turns to when nobody tells it."""

import attrs

from freeciv_tms.economy._prices import category, kept_after_finishing
from freeciv_tms.game import City, Game, Production


def can_produce(game: Game, city: City, item: Production) -> bool:
    if item.kind == "unit":
        kind = game.ruleset.unit_types[item.name]
        taken = "Unique" in kind.flags and any(u.type == kind.name for u in game.units.values())
        return not taken and "NoBuild" not in kind.flags and game.meets(kind.reqs, city=city)
    return not _is_ruled_out(game, city, item) and _has_the_means(game, city, item.name)


def modernised(game: Game, city: City, item: Production) -> Production:
    """The latest successor of an item that the city can produce, or else the item."""
    latest, seen = item, {item.name}
    while (name := _successor(game, item)) and name not in seen:
        seen.add(name)
        item = Production(item.kind, name)
        if can_produce(game, city, item):
            latest = item
    return latest


def moved_on(game: Game, city: City, surplus: int) -> City:
    """The city at the next item of its worklist that it can produce, or at the same one again.

    Failing both, it produces nothing: the server would choose, and its choice is not foreseen.
    """
    assert city.production is not None
    waiting = [modernised(game, city, item) for item in city.worklist]
    waiting = [item for item in waiting if not _is_ruled_out(game, city, item)]
    following = next((item for item in waiting if can_produce(game, city, item)), None)
    stock = city.shield_stock
    if following:
        waiting.remove(following)
        if category(game, following) != category(game, city.production):
            stock = kept_after_finishing(stock, surplus)
    elif can_produce(game, city, city.production):
        following = city.production
    return attrs.evolve(city, production=following, worklist=tuple(waiting), shield_stock=stock)


def _successor(game: Game, item: Production) -> str | None:
    if item.kind == "unit":
        return game.ruleset.unit_types[item.name].obsolete_by
    causes = game.ruleset.buildings[item.name].obsolete_by
    return next((req.name for req in causes if req.kind == "Building" and req.present), None)


def _is_ruled_out(game: Game, city: City, item: Production) -> bool:
    """Whether a building can never be built here, whatever is learnt."""
    return item.kind == "building" and (
        item.name in city.buildings
        or item.name in game.wonders
        or item.name in game.destroyed_wonders
        or game.is_obsolete(item.name, city=city)
    )


def _has_the_means(game: Game, city: City, building: str) -> bool:
    return game.meets(game.ruleset.buildings[building].reqs, city=city, tile=city.position)
