"""The experiment `whole-games`: how the agent ends up against Freeciv's hard AI.

A game here is the one that `freeciv-tms play --until-won --turns N` plays. Everybody's scores are
read from the server's saves, which the agent never sees.
"""

import tempfile
from collections.abc import Mapping, Sequence
from math import ceil, sqrt
from pathlib import Path
from typing import TYPE_CHECKING, Any

import attrs

from freeciv_tms.agent import Agent
from freeciv_tms.client import Server, private_server
from freeciv_tms.game import Player, load_games
from freeciv_tms.lab._experiment import Experiment, Report, Result, Table, Trial, option
from freeciv_tms.lab._games import sittings, standing
from freeciv_tms.lab._intervals import Estimate, mean, ratio, share

if TYPE_CHECKING:
    from matplotlib.figure import Figure

POINTS = 20  # about so many times in a game, the scores are noted for the plot
COLUMNS = "turn", "ending", "rank", "score", "best_rival", "cities", "cities_lost"


@attrs.frozen(kw_only=True)
class WholeGames(Experiment):
    """Play the hard AI until somebody wins, and report rank, victories and cities lost."""

    name = "whole-games"
    games = 12

    turns: int = option(200, "The most turns to play. The agent is not told.", least=1)
    rivals: int = option(4, "Other players, of the hard AI.", least=1)
    ruleset: str = option("classic", "A name, or a modpack's directory.")
    set: tuple[tuple[str, int | str], ...] = option((), "Change a server setting, as in size=1.")
    server: str | None = option(None, "The Freeciv server to run.")

    def run(self, trial: Trial) -> Mapping[str, Any]:
        hosting = private_server(
            seed=trial.seed,
            ruleset=self.ruleset,
            rivals=self.rivals,
            settings=dict(self.set),
            program=self.server,
        )
        held, lost, places = frozenset[int](), 0, dict[int, dict[str, int]]()
        for played, (server, client) in enumerate(sittings(hosting, Agent, self.turns), start=1):
            game, winners = client.game, client.winners
            lost += len(held - game.cities.keys())
            held = frozenset(game.cities)
            ending = _ending(game.player, winners)
            is_last = played == self.turns or winners is not None or not game.player.is_alive
            if is_last or played == 1 or played % max(1, self.turns // POINTS) == 0:
                places[game.turn] = self._place(server, game.player.number)
        return {
            **standing(game),
            **places[game.turn],
            "turn": game.turn,
            "ending": ending,
            "cities": len(held),
            "cities_lost": lost,
            "scores": [[turn, at["score"], at["best_rival"]] for turn, at in places.items()],
        }

    def report(self, results: Sequence[Result]) -> Report:
        games = [result.figures for result in results if not result.error]
        ranks = [r.figures.get("rank", self.rivals + 1) for r in results]
        lost = [game["cities_lost"] for game in games]
        of_all = ratio(lost, [game["cities_lost"] + game["cities"] for game in games])
        lead = ratio(*([game[key] for game in games] for key in ("score", "best_rival")))
        measures: dict[str, tuple[str, Estimate | None, str]] = {
            "rank": ("rank", mean(ranks).within(1, max(self.rivals + 1, *ranks)), ".2f"),
            "first": ("games ranked first", share([rank == 1 for rank in ranks]), ".0%"),
            "won": ("games won", share([r.figures.get("ending") == "won" for r in results]), ".0%"),
            "score_ratio": ("score over the best rival's", lead and lead.within(0), ".2f"),
            "cities_lost": ("cities lost a game", mean(lost).within(0), ".1f"),
            "share_lost": ("share of our cities lost", of_all and of_all.within(0, 1), ".1%"),
        }
        rows = [
            {"seed": result.trial.seed, **{key: result.figures[key] for key in COLUMNS}}
            for result in results
            if not result.error
        ]
        headings = [key.replace("_", " ") for key in rows[0]]
        summary = [(label, format(e, form)) for label, e, form in measures.values() if e]
        notes = ["Brackets hold 95% confidence intervals."]
        if len(games) < len(results):
            notes.append("A crashed game counts as last and not won, and in no other measure.")
        return Report(
            {
                "measures": {key: e and e.json() for key, (_, e, _) in measures.items()},
                "games": rows,
            },
            [
                Table("Each game", headings, [list(row.values()) for row in rows]),
                Table("All games", ("measure", "value"), summary),
            ],
            notes,
        )

    def plot(self, results: Sequence[Result], report: Report, figure: "Figure") -> None:
        games = [result for result in results if not result.error]
        columns = ceil(sqrt(len(games)))
        rows = ceil(len(games) / columns)
        figure.set_size_inches(max(6, 3 * columns), 2.4 * rows + 1)
        first = None
        for place, result in enumerate(games, start=1):
            axes = figure.add_subplot(rows, columns, place, sharex=first, sharey=first)
            first, game = first or axes, result.figures
            turns, ours, theirs = zip(*game["scores"], strict=True)
            axes.plot(turns, ours, "-", turns, theirs, "--")
            axes.set_title(f"{result.trial}: rank {game['rank']}, {game['ending']}", size=10)
            axes.locator_params(integer=True, nbins=5)
        figure.axes[0].legend(["the agent", "the best rival"], frameon=False)
        figure.supxlabel("turn")
        figure.supylabel("score")

    def _place(self, server: Server, us: int) -> dict[str, int]:
        """Our rank and score, and the best rival's. The living rank above the dead."""
        modpacks = Path(self.ruleset).resolve().parent if Path(self.ruleset).is_dir() else None
        with tempfile.TemporaryDirectory() as folder:
            games = load_games(server.save(Path(folder, "game.sav.gz")), data_dir=modpacks)
            players = {number: game.player for number, game in games.items()}
        ours = players.pop(us)
        rivals = [player for player in players.values() if not player.barbarian]
        ahead = sum((each.is_alive, each.score) > (ours.is_alive, ours.score) for each in rivals)
        best = max((each.score for each in rivals), default=0)
        return {"rank": 1 + ahead, "score": ours.score, "best_rival": best}


def _ending(player: Player, winners: frozenset[int] | None) -> str:
    if player.number in (winners or ()):
        return "won"
    return "destroyed" if not player.is_alive else "lost" if winners else "undecided"
