"""The experiment `government-games`: what the government search is worth in play.

Neither arm is told the last turn, since only the rules of thumb have a way to make use of it.
"""

from collections.abc import Mapping
from functools import partial
from typing import Any, ClassVar

import attrs

from freeciv_tms.agent import Agent, Style
from freeciv_tms.client import private_server
from freeciv_tms.economy import Economy
from freeciv_tms.lab._experiment import option
from freeciv_tms.lab._games import final, positions, standing
from freeciv_tms.lab._paired import Paired


@attrs.frozen(kw_only=True)
class GovernmentGames(Paired):
    """Play the agent with the government search, and with its rules of thumb, on the same maps."""

    name = "government-games"
    arms = ("search", "rules of thumb")
    measures: ClassVar = dict.fromkeys(("score", "citizens", "techs", "shields", "science"), "more")

    turns: int = option(100, "Turns to play.", least=1)
    rivals: int = option(0, "Other players, of the hard AI.", least=0)
    ruleset: str = option("classic", "A name, or a modpack's directory.")
    server: str | None = option(None, "The Freeciv server to run.")

    def play(self, seed: int, arm: str) -> Mapping[str, Any]:
        style = Style(government_search=arm == "search")
        hosting = private_server(
            seed=seed, ruleset=self.ruleset, rivals=self.rivals, program=self.server
        )
        game = final(positions(hosting, partial(Agent, style=style), self.turns))
        surpluses = [city.report.surplus for city in Economy(game)]
        return {
            **standing(game),
            "shields": sum(surplus.shield for surplus in surpluses),
            "science": sum(surplus.science for surplus in surpluses),
            "government": game.player.government,
        }
