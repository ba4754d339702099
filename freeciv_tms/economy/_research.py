"""A turn's research: the upkeep of techs, and the techs that the bulbs complete."""

import attrs

from freeciv_tms.game import Game


def researched(game: Game, bulbs: int) -> tuple[Game, list[str]]:
    """The game with a turn's bulbs added, and the techs learnt. Research then follows its goal."""
    player, learnt = game.player, list[str]()
    stock = player.bulbs + bulbs - game.tech_upkeep
    player = attrs.evolve(player, tech_upkeep=None)  # What the server told was for this turn.
    tech = player.researching or _next_step(game)
    while tech in game.ruleset.techs and tech and stock >= (cost := _cost(game, tech)):
        stock -= cost
        learnt.append(tech)
        player = attrs.evolve(player, techs=player.techs | {tech})
        game = attrs.evolve(game, player=player, world_techs=game.world_techs | {tech})
        tech = _next_step(game)
    return attrs.evolve(game, player=attrs.evolve(player, bulbs=stock, researching=tech)), learnt


def _next_step(game: Game) -> str | None:
    path = game.ruleset.path_to(game.player.research_goal or "")
    return next((tech for tech in path if tech not in game.player.techs), None)


def _cost(game: Game, tech: str) -> int:
    return attrs.evolve(game, player=attrs.evolve(game.player, bulbs=0)).bulbs_to(tech)
