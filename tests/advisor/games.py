"""The sample game, and ways to change one thing in it."""

from functools import cache

import attrs

from freeciv_tms import Advisor, load_game
from freeciv_tms.facts import Plan

sample = cache(load_game)


def advise(game=None, **options):
    """An advisor without the observers, which other tests cover."""
    return Advisor(game or sample(), observers=(), **options)


def planned(advisor, kind=object):
    return [plan.action for plan in advisor.kb.query(Plan) if isinstance(plan.action, kind)]


def with_player(game, **changes):
    return attrs.evolve(game, player=attrs.evolve(game.player, **changes))


def with_city(game, name, /, **changes):
    return game.with_city(attrs.evolve(game.city(name), **changes))


def with_extras(game, position, *extras):
    tile = game.map.tiles[position]
    return game.with_tiles({position: attrs.evolve(tile, extras=tile.extras.union(extras))})


def knowing(game, *techs):
    known = {step for tech in techs for step in game.ruleset.path_to(tech)}
    return with_player(game, techs=game.player.techs | known)


def advice(advisor):
    """The plans with their figures and reasons, and the choice among them."""
    return advisor.plans(), advisor.decide()
