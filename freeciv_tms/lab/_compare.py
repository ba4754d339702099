"""The experiment `compare`: two configurations of the agent, on the same maps or saves.

Neither is told the last turn, so neither gains by spending everything before it.
"""

import warnings
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

import attrs

from freeciv_tms import rules
from freeciv_tms.advisor import AdviceWarning, Advisor, load_decider, load_plugin
from freeciv_tms.agent import Agent
from freeciv_tms.client import private_server
from freeciv_tms.economy import Economy
from freeciv_tms.game import Game, load_game
from freeciv_tms.lab._experiment import LabError, Report, Result, Trial, option
from freeciv_tms.lab._games import positions, standing
from freeciv_tms.lab._paired import Paired


class Configuration(NamedTuple):
    """One arm, in the words of the command line."""

    packs: Sequence[str]
    without: Sequence[str]
    tune: Sequence[tuple[str, float]]
    decider: str | None

    def arguments(self) -> dict[str, Any]:
        """For an `Advisor` or an `Agent`. Files are read afresh, so no game sees another's."""
        packs = [*rules.ALL, *map(load_plugin, self.packs)]
        return {"packs": packs, "without": self.without, "tune": dict(self.tune)}


@attrs.frozen(kw_only=True)
class Compare(Paired):
    """Learn whether a pack, a setting or a decision-maker plays better than a baseline.

    The baseline is the default agent, unless the --base flags change it.
    """

    name = "compare"
    arms = ("changed", "baseline")
    measures: ClassVar = {
        **dict.fromkeys(("score", "citizens", "cities", "techs"), "more"),
        **dict.fromkeys(("famines", "disorder"), "less"),
    }

    pack: tuple[str, ...] = option((), "Add a pack or plug-in.")
    without: tuple[str, ...] = option((), "Leave out PACK.RULE, or a whole pack.")
    tune: tuple[tuple[str, float], ...] = option((), "Change a setting.")
    decider: str | None = option(None, "Choose with this decision-maker.")
    base_pack: tuple[str, ...] = option((), "As --pack, for the baseline.")
    base_without: tuple[str, ...] = option((), "As --without, for the baseline.")
    base_tune: tuple[tuple[str, float], ...] = option((), "As --tune, for the baseline.")
    base_decider: str | None = option(None, "As --decider, for the baseline.")
    load: tuple[Path, ...] = option((), "Play on from this save, not seeds.", shapes_trials=False)
    player: str | None = option(None, "The seat in a save: by default as for `advise`.")
    turns: int = option(80, "Turns to play.", least=1)
    rivals: int = option(0, "Other players, of the hard AI, in a new game.", least=0)
    ruleset: str = option("classic", "For a new game: a name, or a modpack's directory.")
    server: str | None = option(None, "The Freeciv server to run.")
    files: tuple[Path, ...] = attrs.field(init=False)

    @files.default
    def _files_named(self) -> tuple[Path, ...]:
        """As a field, their content is in the digest: an edited pack is played anew."""
        specs = filter(None, (*self.pack, self.decider, *self.base_pack, self.base_decider))
        places = (Path(place) for spec in specs for place in (spec, spec.rpartition(":")[0]))
        return tuple(filter(Path.is_file, places))

    def trials(self, seeds: range) -> Sequence[Trial]:
        """What is wrong with a configuration or a save is refused here, before any game."""
        if self.player is not None and not self.load:
            raise LabError("a player can be named only in a save to load")
        games = [load_game(save, self.player) for save in self.load or (None,)]
        for configuration in map(self._configuration, self.arms):
            load_decider(configuration.decider)
            Advisor(games[0], **configuration.arguments(), on_plugin_error=lambda error: None)
        from_saves = [Trial(arm=arm, source=save) for save in self.load for arm in self.arms]
        return from_saves or super().trials(seeds)

    def run(self, trial: Trial) -> Mapping[str, Any]:
        return self.play(trial.seed, trial.arm, trial.source)

    def play(self, seed: int, arm: str, save: Path | None = None) -> Mapping[str, Any]:
        host = partial(private_server, program=self.server)
        if save:
            hosting, player = host(save=save), load_game(save, self.player).player.number
        else:
            hosting, player = host(seed=seed, ruleset=self.ruleset, rivals=self.rivals), None
        configuration, troubles = self._configuration(arm), Counter[str]()
        with warnings.catch_warnings(record=True, action="default", category=AdviceWarning) as said:
            decider = load_decider(configuration.decider)
            seat = partial(Agent, **configuration.arguments(), decider=decider)
            games = positions(hosting, seat, self.turns, player)
            last = next(games)
            for game in games:
                troubles.update(_troubles(last))
                last = game
        warned = (str(each.message) for each in said or () if each.category is AdviceWarning)
        return {
            **standing(last),
            "cities": len(last.cities),
            "famines": troubles["famines"],
            "disorder": troubles["disorder"],
            "warnings": list(dict.fromkeys(warned)),
        }

    def report(self, results: Sequence[Result]) -> Report:
        report = super().report(results)
        warned = Counter(
            f"{result.trial.arm}: {warning}"
            for result in results
            for warning in result.figures.get("warnings", ())
        )
        notes = [f"Warned, in {games} of the games of {text}" for text, games in warned.items()]
        figures = {**report.figures, "warnings": list(warned)}
        return Report(figures, report.tables, [*notes, *report.notes])

    def _configuration(self, arm: str) -> Configuration:
        if arm == self.arms[0]:
            return Configuration(self.pack, self.without, self.tune, self.decider)
        return Configuration(self.base_pack, self.base_without, self.base_tune, self.base_decider)


def _troubles(game: Game) -> dict[str, int]:
    """How many cities end this turn short of food, and how many in disorder."""
    cities = list(Economy(game))
    return {
        "famines": sum(each.city.food_stock + each.report.surplus.food < 0 for each in cities),
        "disorder": sum(each.report.disorder for each in cities),
    }
