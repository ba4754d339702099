"""The experiment `expansion`: the agent against Freeciv's hard AI, in the same seat and game.

A game here is the one that `freeciv-tms play` plays with the same options.
"""

import os
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, ClassVar

import attrs

from freeciv_tms.agent import Agent
from freeciv_tms.client import private_server
from freeciv_tms.lab._experiment import Report, Result, option
from freeciv_tms.lab._games import final, positions, standing
from freeciv_tms.lab._intervals import ratio
from freeciv_tms.lab._paired import Paired


@attrs.frozen(kw_only=True)
class Expansion(Paired):
    """Compare the agent with Freeciv's hard AI, which plays the same nation on the same map."""

    name = "expansion"
    arms = ("agent", "hard")
    measures: ClassVar = {"citizens": "more", "score": "more", "cities": "more", "techs": "more"}

    turns: int = option(80, "Turns to play.", least=1)
    rivals: int = option(0, "Other players, of the hard AI.", least=0)
    deadline: bool = option(True, "Tell the agent which turn is the last.")
    ruleset: str = option("classic", "A name, or a modpack's directory.")
    server: str | None = option(None, "The Freeciv server to run.")

    def play(self, seed: int, arm: str) -> Mapping[str, Any]:
        began = os.times()
        hosting = private_server(
            seed=seed, ruleset=self.ruleset, rivals=self.rivals, program=self.server
        )
        agent = partial(Agent, last_turn=self.turns if self.deadline else None)
        game = final(positions(hosting, agent if arm == "agent" else None, self.turns))
        # The server's time is counted only once it has ended.
        user, system, servers_user, servers_system, _ = (
            now - then for now, then in zip(os.times(), began, strict=True)
        )
        return {
            **standing(game),
            "cities": len(game.cities),
            "our_cpu": user + system,
            "server_cpu": servers_user + servers_system,
        }

    def report(self, results: Sequence[Result]) -> Report:
        report = super().report(results)
        games = [r.figures for r in results if r.trial.arm == "agent" and not r.error]
        ours, servers = ([game[key] for game in games] for key in ("our_cpu", "server_cpu"))
        cpu = ratio(ours, servers) if games else None
        notes = [f"The agent used {cpu:.2f} times the CPU time of its server."] if cpu else []
        figures = {**report.figures, "cpu_ratio": cpu and cpu.json()}
        return Report(figures, report.tables, [*notes, *report.notes])
