"""The orders for production and citizens. None is given for what is so already."""

from collections import Counter
from collections.abc import Mapping

from freeciv_tms import client as orders
from freeciv_tms import facts
from freeciv_tms.agent._world import Impossible, Method
from freeciv_tms.economy import Aims, Economy, place
from freeciv_tms.game import City, Game, Position, Production

# Production


def _producing(city: City, item: Production) -> list[object]:
    return [] if city.production == item else [orders.Produce(city.id, item)]


def build(action: facts.Build, game: Game) -> list[object]:
    return _producing(game.city(action.city), Production("building", action.building))


def train(action: facts.Train, game: Game) -> list[object]:
    return _producing(game.city(action.city), Production("unit", action.unit_type))


def queue(action: facts.Worklist, game: Game) -> list[object]:
    city = game.city(action.city)
    items = [Production("building", name) for name in action.buildings]
    later = tuple(item for item in items if item != city.production)
    return [] if city.worklist == later else [orders.SetWorklist(city.id, later)]


def buy(action: facts.Buy, game: Game) -> list[object]:
    city, is_building = game.city(action.city), action.item in game.ruleset.buildings
    item = Production("building" if is_building else "unit", action.item)
    price = Economy(game).city(city.id).buy_cost(item)
    if price > game.player.gold:
        raise Impossible(f"it costs {price} gold, and we have {game.player.gold}")
    return [*_producing(city, item), orders.Buy(city.id)] if price else []


# Citizens


def _arranging(
    game: Game, city: City, tiles: frozenset[Position], staff: Mapping[str, int]
) -> list[object]:
    """A neighbour of ours that works one of the tiles leaves it first."""
    if (tiles, dict(staff)) == (city.worked, city.specialists):
        return []
    kinds = game.ruleset.specialists
    leaving: list[object] = []
    for other in game.cities.values():
        if other is not city and (taken := other.worked & tiles):
            idle = Counter(other.specialists) + Counter({next(iter(kinds)): len(taken)})
            leaving.append(orders.Arrange(other.id, other.worked - taken, [idle[k] for k in kinds]))
    return [*leaving, orders.Arrange(city.id, tiles, [staff.get(kind, 0) for kind in kinds])]


def arrange(action: facts.Arrange, game: Game) -> list[object]:
    staff = {str(kind): number for kind, number in action.specialists}
    return _arranging(game, game.city(action.city), frozenset(action.tiles), staff)


def reassign(action: facts.Reassign, game: Game) -> list[object]:
    city = game.city(action.city)
    posts = Counter[Position | str]([*city.worked, *Counter(city.specialists).elements()])
    if not posts[action.old]:
        raise Impossible(f"{city.name} has no citizen at {action.old}")
    posts = posts - Counter([action.old]) + Counter([action.new])
    tiles = frozenset(post for post in posts if not isinstance(post, str))
    staff = {post: number for post, number in posts.items() if isinstance(post, str)}
    return _arranging(game, city, tiles, staff)


def _placing(game: Game, name: facts.City, aims: Aims) -> list[object]:
    city = game.city(name)
    best = place(Economy(game).city(city.id), aims).arrangement
    return _arranging(game, city, best.worked, best.specialists)


def favour(action: facts.Favour, game: Game) -> list[object]:
    trade = dict.fromkeys(("gold", "science"), action.trade)
    weights = {"food": action.food, "shield": action.shield, **trade}
    return _placing(game, action.city, Aims(weights=weights))


def celebrate(action: facts.Celebrate, game: Game) -> list[object]:
    return _placing(game, action.city, Aims(celebration=1_000_000))


def mend(action: facts.MendFamine | facts.MendRevolt, game: Game) -> list[object]:
    """Any placement keeps order and feeds the city first."""
    return _placing(game, action.city, Aims())


methods: dict[type, Method] = {
    facts.Build: build,
    facts.Train: train,
    facts.Worklist: queue,
    facts.Buy: buy,
    facts.Sell: lambda action, game: [orders.Sell(game.city(action.city).id, action.building)],
    facts.Arrange: arrange,
    facts.Reassign: reassign,
    facts.Favour: favour,
    facts.Celebrate: celebrate,
    facts.MendFamine: mend,
    facts.MendRevolt: mend,
}
