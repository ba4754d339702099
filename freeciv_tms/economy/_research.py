"""A turn's research: the upkeep of techs, and the techs that the bulbs complete."""

import attrs

from freeciv_tms.game import Game


def researched(game: Game, bulbs: int) -> tuple[Game, list[str]]:
    """The game with a turn's bulbs added, and the techs learnt. Research then follows its goal."""
    player, learnt = game.player, list[str]()
    stock = player.bulbs + bulbs - _upkeep(game)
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
    """Less the share that leaks from the rivals who are known to have it."""
    cost = attrs.evolve(game, player=attrs.evolve(game.player, bulbs=0)).bulbs_to(tech)
    leakage = game.ruleset.parameters.tech_leakage
    if leakage != "None":
        rivals = [rival for rival in game.rivals.values() if rival.is_alive]
        if leakage == "Normal Players":
            rivals = [rival for rival in rivals if not rival.barbarian]
        knowing = sum(rival.embassy and tech in (rival.techs or ()) for rival in rivals)
        cost = cost * (1 + len(rivals) - knowing) // (1 + len(rivals))
    return max(1, cost)


def _upkeep(game: Game) -> int:
    rules, player = game.ruleset.parameters, game.player
    if rules.tech_upkeep_style == "None":
        return 0
    if rules.tech_cost_style == "Civ I|II":
        known = len(player.techs) + player.future_techs + 1
        base = rules.base_tech_cost * known * (known + 1) // 2
    else:
        base = sum(tech.cost for name, tech in game.ruleset.techs.items() if name in player.techs)
    scale = (game.effect("Tech_Cost_Factor") + 1) * game.settings.sciencebox / 100
    due = base * scale / rules.tech_upkeep_divider - game.effect("Tech_Upkeep_Free")
    return max(0, int(due * (len(game.cities) if rules.tech_upkeep_style == "Cities" else 1)))
