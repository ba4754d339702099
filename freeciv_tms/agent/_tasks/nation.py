"""The orders for research, rates, revolutions, treaties and the launch; none for what is so."""

from typing import Any

from freeciv_tms import client as orders
from freeciv_tms import facts
from freeciv_tms._hints import did_you_mean
from freeciv_tms.agent._world import Impossible, Method
from freeciv_tms.game import Game


def research(action: facts.Research, game: Game) -> list[object]:
    """Bulbs are lost by changing the subject, so research under way is finished first."""
    player, tech = game.player, action.tech
    if tech not in game.ruleset.techs:
        raise Impossible(f"there is no tech {tech!r}{did_you_mean(tech, game.ruleset.techs)}")
    steps = [each for each in game.ruleset.path_to(tech) if each not in player.techs]
    aiming: list[object] = []
    if steps and player.research_goal != tech:
        aiming.append(orders.ResearchGoal(tech))
    free = player.researching is None or (player.bulbs <= 0 and player.researching not in steps)
    return [*aiming, orders.Research(steps[0])] if steps and free else aiming


def set_rates(action: facts.SetRates, game: Game) -> list[object]:
    if game.player.rates == (action.tax, action.luxury, action.science):
        return []
    return [orders.SetRates(tax=action.tax, luxury=action.luxury, science=action.science)]


def revolt(action: facts.Revolution, game: Game) -> list[object]:
    same = (game.player.target_government or game.player.government) == action.government
    return [] if same else [orders.ChangeGovernment(action.government)]


def rival_called(game: Game, leader: str) -> int:
    for number, rival in game.rivals.items():
        if rival.name == leader:
            return number
    raise Impossible(f"we know of no leader {leader!r}")


def propose(action: facts.ProposeTreaty, game: Game) -> list[object]:
    gift = [("Gold", action.gold)] if action.gold else []
    pact: Any = action.pact
    return [orders.ProposeTreaty(rival_called(game, action.player), pact, give=gift)]


def launch(action: facts.LaunchSpaceship, game: Game) -> list[object]:
    ship = game.player.spaceship
    return [] if ship and ship.state != "started" else [orders.LaunchSpaceship()]


methods: dict[type, Method] = {
    facts.LaunchSpaceship: launch,
    facts.ProposeTreaty: propose,
    facts.Research: research,
    facts.SetRates: set_rates,
    facts.Revolution: revolt,
    facts.SignTreaty: lambda action, game: [orders.AcceptTreaty(rival_called(game, action.player))],
    facts.RefuseTreaty: lambda action, game: [
        orders.DeclineTreaty(rival_called(game, action.player))
    ],
}
