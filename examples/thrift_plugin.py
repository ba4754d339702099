"""A plug-in, from a new fact to the server's order: sell a building that no longer pays.

freeciv-tms advise --pack examples/thrift_plugin.py --all
freeciv-tms play --pack examples/thrift_plugin.py --load game.sav.xz --turns 1 --log -
"""

from collections.abc import Iterator

import attrs

from freeciv_tms.advisor import city_names
from freeciv_tms.client import Sell
from freeciv_tms.engine import ANY, Fact, Pack, Rule, absent, when
from freeciv_tms.facts import (
    Action,
    Building,
    City,
    Gain,
    Helps,
    Loss,
    Plan,
    RivalDistance,
    SizeLimit,
    Uses,
)
from freeciv_tms.game import Game

pack = Pack("thrift")
SAFE = pack.setting("safe_steps", 6, 0, 99, "A city this far from every rival may sell.")


@attrs.frozen
class Saleable(Fact):
    """{city} may sell {building} in this turn."""

    city: City
    building: Building


@attrs.frozen
class Scrap(Action):
    """sell {building} in {city}"""

    city: City
    building: Building


def saleable(game: Game) -> Iterator[Saleable]:
    names = city_names(game)
    for city in game.cities.values():
        for name in city.buildings:
            if game.ruleset.buildings[name].genus == "Improvement" and not city.did_sell:
                yield Saleable(names[city.id], Building(name))


@pack.rule
def no_longer_pays(city: City, building: Building, saved: int, steps: int) -> Rule:
    """No rival is near {city}, and {building} costs it {saved} gold a turn and adds no output."""
    action = Scrap(city, building)
    return when(
        Saleable(city, building),
        absent(RivalDistance(city, ANY, steps), steps < SAFE),
        absent(Helps(building, "growth")),
        absent(SizeLimit(building, ANY)),
        Gain(action, "gold", saved),
        absent(Loss(action, ANY, ANY)),
    ).then(Plan(action), Uses(action, ("sale", city)))


def once_sold(action: Scrap, game: Game) -> Game:
    city = game.city(action.city)
    price = game.ruleset.buildings[action.building].cost
    player = attrs.evolve(game.player, gold=game.player.gold + price)
    city = attrs.evolve(city, buildings=city.buildings - {action.building}, did_sell=True)
    return attrs.evolve(game.with_city(city), player=player)


def sell(action: Scrap, game: Game) -> list[Sell]:
    return [Sell(game.city(action.city).id, action.building)]


observers = [saleable]
models = {Scrap: once_sold}
methods = {Scrap: sell}
