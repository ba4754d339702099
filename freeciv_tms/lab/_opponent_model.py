"""The experiment `opponent-model`: make or read games, and test the warnings of war on unseen ones.

No game is judged by weights, limits or an alarm that were fitted to it.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise, product
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING, Any, NamedTuple

import attrs

from freeciv_tms.client import private_server
from freeciv_tms.lab import _rohs
from freeciv_tms.lab._experiment import Experiment, LabError, Report, Result, Table, Trial, option
from freeciv_tms.lab._warnings import COLUMNS, Warnings, judge, pooled, row
from freeciv_tms.learning import Chronicle, OpponentModel

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FOLDS = 5
OURS, PAPER = "opponent model", "paper's method"
GROUPS = ("strength", "attitude", "treaty", "third parties", "borders")
RULESETS = ("classic", "civ2civ3")

# Neighbours on one small continent declare the most wars for a second of play.
CROWDED: Mapping[str, int | str] = {
    "mapsize": "FULLSIZE",
    "generator": "FRACTAL",
    "startpos": "ALL",
    "traitdistribution": "EVEN",
    "barbarians": "DISABLED",
    "huts": 0,
}

Case = tuple[int, int, int]  # watcher, rival, turn


class Fold(NamedTuple):
    """What was learned from the training games, and the games to test it on."""

    model: OpponentModel
    by_group: Mapping[str, OpponentModel]
    characters: _rohs.Characters
    tests: Sequence[Chronicle]


@attrs.frozen(kw_only=True)
class OpponentStudy(Experiment):
    """Foresee declarations of war, in all-AI games or in your own series of saves.

    The question is "does this rival declare war on us within ten turns?", put for every player
    and treaty in every turn. Each fifth of the games is judged by a model of the rest.
    """

    name = "opponent-model"
    games = 16

    turns: int = option(120, "Turns in a game.", least=20)
    players: int | None = option(None, "Players in a game.  [default: 6 to 10, by seed]", least=2)
    size: int = option(1, "The map, in thousands of tiles.", least=1)
    ruleset: str | None = option(None, "The ruleset.  [default: classic or civ2civ3, by seed]")
    server: str | None = option(None, "The Freeciv server to run.")
    saves: tuple[Path, ...] = option(
        (),
        "A folder with one game's saves, read instead of playing. Repeat it.",
        shapes_trials=False,
    )
    model: Path | None = option(
        None, "Test this stored model, instead of fitting one to each fold.", shapes_trials=False
    )
    save_model: Path | None = option(
        None, "Store a model that is fitted to all the games.", shapes_trials=False
    )

    def trials(self, seeds: range) -> Sequence[Trial]:
        if self.model:
            OpponentModel.load(self.model)  # a bad file should fail before the games, not after
        folders = dict.fromkeys(folder.resolve() for folder in self.saves)
        trials = [Trial(source=folder) for folder in folders] or [Trial(seed) for seed in seeds]
        if len(trials) < 2 and not self.model:
            raise LabError("it takes two games, one to learn from and one to test on")
        return trials

    def run(self, trial: Trial) -> Mapping[str, Any]:
        if trial.source:
            return Chronicle.read(trial.source).to_json()
        with private_server(
            seed=trial.seed,
            ruleset=self.ruleset or RULESETS[trial.seed // 2 % 2],
            rivals=(self.players or 6 + trial.seed % 5) - 1,
            settings={**CROWDED, "size": self.size},
            program=self.server,
        ) as server:
            return Chronicle.read(server.autoplay(self.turns)).to_json()

    def report(self, results: Sequence[Result]) -> Report:
        games = _distinct([result for result in results if not result.error])
        folds = list(self._folds(games))
        methods: dict[str, list[Warnings]] = {}
        for fold in folds:
            for game in fold.tests:
                for name, warnings in _warnings(fold, game):
                    methods.setdefault(name, []).append(warnings)
        wars, _ = pooled(methods[OURS])
        if len(set(wars)) < 2:
            raise LabError("no war was declared in these games, in saves at most ten turns apart")
        if self.save_model:
            OpponentModel.fit(games).save(self.save_model)
        judged = {name: judge(warnings) for name, warnings in methods.items()}
        causes = [war.cause for game in games for war in game.outbreaks]
        characters = _rohs.Characters(games).models
        figures = {
            "balanced_accuracy": judged[OURS]["balanced_accuracy"],
            "auc": judged[OURS]["auc"],
            "games": len(games),
            "wars": sum(map(_wars_judged, games)),
            "outbreaks": {cause: causes.count(cause) for cause in sorted(set(causes))},
            "cases": len(wars),
            "cases_before_war": sum(wars),
            "methods": judged,
            "curves": {name: _curve(methods[name]) for name in (OURS, PAPER)},
            "warned_ahead": _warned_ahead(folds),
            "paper_question": _rohs.own_question(
                [(f.characters, g) for f in folds for g in f.tests]
            ),
            "paper_models": {name: attrs.asdict(model) for name, model in characters.items()},
        }
        return Report(
            figures, [*_tables(figures), _rohs.weights_table(characters)], _notes(figures)
        )

    def plot(self, results: Sequence[Result], report: Report, figure: "Figure") -> None:
        figures = report.figures
        figure.set_size_inches(13, 4.4)
        figure.suptitle(f"{figures['wars']} declared wars in {figures['games']} unseen games")
        bars, curves, ahead = figure.subplots(1, 3)
        for name, method in reversed(figures["methods"].items()):
            bars.barh(name, method["balanced_accuracy"], color="C0" if name == OURS else "silver")
            if method["low"] is not None:
                bars.hlines(name, method["low"], method["high"], color="black")
        bars.axvline(0.5, color="grey", linewidth=0.8)
        bars.set(xlim=(0.4, 1), xlabel="balanced accuracy, with 95% intervals")
        for name, curve in figures["curves"].items():
            method = figures["methods"][name]
            [line] = curves.plot(
                *zip(*curve, strict=True), label=f"{name}: AUC {method['auc']:.2f}"
            )
            curves.plot(method["false_alarm_rate"], method["recall"], "o", color=line.get_color())
        curves.axline((0, 0), slope=1, color="grey", linewidth=0.8)
        curves.set(xlabel="false alarms", ylabel="recall")
        curves.legend(loc="lower right")
        ahead.plot(*zip(*figures["warned_ahead"], strict=True), marker="o", label="alarm is on")
        usual = figures["methods"][OURS]["false_alarm_rate"]
        ahead.axhline(usual, color="grey", linestyle="--", label="when no war follows")
        ahead.set(xlabel="turns before the declaration", ylim=(0, 1), xticks=range(0, 21, 5))
        ahead.invert_xaxis()
        ahead.legend(loc="upper left")

    def _folds(self, games: Sequence[Chronicle]) -> Iterator[Fold]:
        count = min(FOLDS, len(games))
        for fold in range(count):
            # Blocks, since seeds five apart have as many players.
            tests = games[fold * len(games) // count : (fold + 1) * len(games) // count]
            training = [game for game in games if all(game is not test for test in tests)]
            if self.model:
                model, by_group = OpponentModel.load(self.model), {}
            else:
                model = OpponentModel.fit(training)
                by_group = {name: OpponentModel.fit(training, variables=[name]) for name in GROUPS}
            yield Fold(model, by_group, _rohs.Characters(training), tests)


def _distinct(results: Sequence[Result]) -> list[Chronicle]:
    """A copy of a game would be tested on what was learned from the original."""
    for place, result in enumerate(results):
        for earlier in results[:place]:
            if earlier.figures == result.figures:
                raise LabError(f"{earlier.trial} and {result.trial} are the same game")
    return [Chronicle.from_json(result.figures) for result in results]


def _outcomes(game: Chronicle) -> dict[Case, bool]:
    return {
        (*pair, turn): war for pair in game.sightings for turn, war in game.outcomes(*pair).items()
    }


def _warnings(fold: Fold, game: Chronicle) -> Iterator[tuple[str, Warnings]]:
    """Every method's answers to the same cases."""
    outcomes = _outcomes(game)
    wars = list(outcomes.values())

    def of_model(model: OpponentModel, **how: bool) -> Warnings:
        risks = model.replay(game, **how)
        scores = [risks[case] for case in outcomes]
        return Warnings(wars, scores, [risk >= model.alarm for risk in scores])

    yield OURS, of_model(fold.model)
    yield "with fixed weights", of_model(fold.model, adapt=False)
    yield "from a lone save", of_model(fold.model, remember=False)
    for group, model in fold.by_group.items():
        yield f"{group} alone", of_model(model, adapt=False)
    said = [
        fold.characters.predict(
            _rohs.character(game, rival), _rohs.true_leads(game, rival, us, turn)
        )
        for us, rival, turn in outcomes
    ]
    yield PAPER, Warnings(wars, [score for score, _ in said], [state == "war" for _, state in said])
    yield "always peace", Warnings(wars, [0] * len(wars), [False] * len(wars))
    was_war = {
        (*pair, now.turn): before.relation == "War"
        for pair, seen in game.sightings.items()
        for before, now in pairwise(seen)
    }
    last_turn = [was_war.get(case, False) for case in outcomes]
    yield "same as last turn", Warnings(wars, last_turn, last_turn)


def _wars_judged(game: Chronicle) -> int:
    """The declarations that at least one case looked ahead to."""
    return sum(
        any(0 < war.turn - turn <= 10 for turn in game.outcomes(war.second, war.first))
        for war in game.outbreaks
        if war.cause == "declared"
    )


def _warned_ahead(folds: Sequence[Fold]) -> list[tuple[int, float]]:
    """For each number of turns before a declaration, how often the alarm was on."""
    alarms: dict[int, list[bool]] = {}
    for fold in folds:
        for game in fold.tests:
            risks = fold.model.replay(game)
            for war, ahead in product(game.outbreaks, range(1, 21)):
                risk = risks.get((war.second, war.first, war.turn - ahead))
                if war.cause == "declared" and risk is not None:
                    alarms.setdefault(ahead, []).append(risk >= fold.model.alarm)
    return [(ahead, fmean(alarms[ahead])) for ahead in sorted(alarms)]


def _curve(games: Sequence[Warnings]) -> list[tuple[float, float]]:
    """Recall against false alarms, at every second percent."""
    import numpy as np
    from sklearn.metrics import roc_curve

    false_alarms, recalls, _ = roc_curve(*pooled(games))
    rates = [step / 50 for step in range(51)]
    return [(rate, round(float(np.interp(rate, false_alarms, recalls)), 4)) for rate in rates]


def _tables(figures: Mapping[str, Any]) -> Iterator[Table]:
    questions = {"Does this rival declare war within ten turns?": figures}
    if paper := figures["paper_question"]:
        questions["The paper's question: is it at war now, by its own declaration?"] = paper
    for title, answers in questions.items():
        yield Table(title, COLUMNS, [row(*method) for method in answers["methods"].items()])


def _notes(figures: Mapping[str, Any]) -> list[str]:
    notes = [
        f"It rests on {figures['wars']} declared wars in {figures['games']} games:"
        f" {figures['cases']} cases, {figures['cases_before_war']} of them before a war.",
        "Brackets hold 95% confidence intervals. The paper's method is given the true counts of"
        " cities and units; its grey area counts as no warning.",
    ]
    if paper := figures["paper_question"]:
        notes.append(
            f"Counted as in the paper: {paper['correct']:.1%} correct and {paper['grey']:.1%} grey,"
            " where it published 67.4% and 2.8%."
        )
    return notes
