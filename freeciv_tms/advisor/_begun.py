"""The game just after an action is ordered, from which a forecast can go on.

Production, research and revolutions then take their turns in the forecast. Every other action is
taken as done.
"""

from collections.abc import Mapping

import attrs

from freeciv_tms import facts
from freeciv_tms.advisor._models import outcome_of
from freeciv_tms.advisor._plugins import Model
from freeciv_tms.economy import Economy
from freeciv_tms.facts import Action
from freeciv_tms.game import Game, Production


def begun(action: Action, game: Game, own: Mapping[type, Model]) -> Game:
    match action:
        case _ if type(action) in own:
            pass
        case facts.Build(city, building):
            return _producing(game, city, Production("building", building))
        case facts.Train(city, unit_type):
            return _producing(game, city, Production("unit", unit_type))
        case facts.Buy(city, item):
            is_building = item in game.ruleset.buildings
            return _bought(game, city, Production("building" if is_building else "unit", item))
        case facts.Worklist(city, buildings):
            queuing = game.city(city)
            items = (Production("building", name) for name in buildings)
            queue = tuple(item for item in items if item != queuing.production)
            return game.with_city(attrs.evolve(queuing, worklist=queue))
        case facts.Research(tech):
            return _researching(game, tech)
        case facts.Revolution(government) if game.effect("No_Anarchy") <= 0:
            if game.player.revolution_finishes < 0:
                return attrs.evolve(game, player=game._revolting(government))
            if game.player.revolution_finishes > game.turn:
                player = attrs.evolve(game.player, target_government=government)
                return attrs.evolve(game, player=player)
    return outcome_of(action, game, own)


def _producing(game: Game, name: str, item: Production) -> Game:
    city = game.city(name)
    stock = Economy(game).city(city.id).shields_towards(item)
    switched = attrs.evolve(city, production=item, shield_stock=stock)
    if city.changed_from in (None, city.production):
        switched = attrs.evolve(
            switched, changed_from=city.production, before_change_shields=city.shield_stock
        )
    return game.with_city(switched)


def _bought(game: Game, name: str, item: Production) -> Game:
    game = _producing(game, name, item)
    model = Economy(game).city(game.city(name).id)
    stock = max(model.city.shield_stock, model.build_cost(item))
    player = attrs.evolve(game.player, gold=game.player.gold - model.buy_cost(item))
    paid = attrs.evolve(game, player=player)
    return paid.with_city(attrs.evolve(model.city, shield_stock=stock, did_buy=True))


def _researching(game: Game, goal: str) -> Game:
    """Bulbs are forfeited, as the settings have it, unless they are on the way to the goal."""
    player = game.player
    path = [tech for tech in game.ruleset.path_to(goal) if tech not in player.techs]
    if path and player.researching not in path:
        lost = max(0, player.bulbs) * game.settings.techpenalty // 100 if player.researching else 0
        player = attrs.evolve(player, researching=path[0], bulbs=player.bulbs - lost)
    return attrs.evolve(game, player=attrs.evolve(player, research_goal=goal))
