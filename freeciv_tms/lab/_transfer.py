"""Does training in one city help in another? Hinrichs and Forbus (2007), section 3.

Each seed names a pair of cities and plays one sequence in each condition, so the conditions are
compared within pairs.
"""

import random
from collections.abc import Mapping, Sequence
from functools import cache
from statistics import fmean
from typing import TYPE_CHECKING, Any, Literal

import attrs

from freeciv_tms.lab._experiment import Experiment, LabError, Report, Result, Table, Trial, option
from freeciv_tms.lab._farming import Harvest, at_best, at_random, by_learning, farm
from freeciv_tms.lab._intervals import difference, mean, ratio
from freeciv_tms.learning import Learner

if TYPE_CHECKING:
    from matplotlib.figure import Figure

TRAINED, UNTRAINED, HEEDLESS = "trained", "untrained", "trained, ignoring failures"
RANDOM, OPTIMUM = "random placement", "exact optimum"
LOOK_UP = "trained, look-up only"
STYLES = {
    OPTIMUM: "k--",
    TRAINED: "C0o-",
    LOOK_UP: "C3x-",
    HEEDLESS: "C2s-",
    UNTRAINED: "C1o-",
    RANDOM: "k:",
}
MEASURES = {"food": "food grown", "surplus": "food surplus"}
MAPS_PER_SEED = 100
RANDOM_GAMES = 3
PAPER_GAIN, PAPER_P = 0.36, 0.017

Sequences = Mapping[str, list[Mapping[str, Any]]]  # for each condition, its figures pair by pair


@cache
def city_pair(seed: int, government: str, program: str | None) -> tuple[int, int]:
    """The map seeds of the training city and of the test city.

    The first is 100 times the seed. The second is the next whose city is structurally different:
    at most half of its tiles can be paired with one of the same terrain and extras in the first.
    """
    first = seed * MAPS_PER_SEED
    with farm(first, government, program) as site:
        familiar = site.land
    for second in range(first + 1, first + MAPS_PER_SEED):
        with farm(second, government, program) as site:
            if 2 * (site.land & familiar).total() <= site.land.total():
                return first, second
    raise LabError(f"no map after {first} has a different enough city; try another seed")


@attrs.frozen(kw_only=True)
class Transfer(Experiment):
    """Learn to place workers in one city, then play a different one, against starting untrained."""

    name = "transfer"
    games = 12

    sequence: int = option(10, "Games on each city.", least=1)
    turns: int = option(50, "Turns in a game.", least=1)
    government: Literal["Monarchy", "Despotism"] = option(
        "Monarchy", "Under Despotism, the richest tiles give no more than plain grassland."
    )
    server: str | None = option(None, "The Freeciv server to run.")

    def trials(self, seeds: range) -> Sequence[Trial]:
        return [Trial(seed, arm) for seed in seeds for arm in STYLES]

    def run(self, trial: Trial) -> Mapping[str, Any]:
        training, test = city_pair(trial.seed, self.government, self.server)
        practice: list[Harvest] = []
        if trial.arm in (RANDOM, OPTIMUM):
            games = self._baseline(trial, test)
        else:
            learner = Learner(
                seed=trial.seed, from_failure=trial.arm != HEEDLESS, by_analogy=trial.arm != LOOK_UP
            )
            if trial.arm != UNTRAINED:
                practice = self._learn(learner, training)
            games = self._learn(learner, test)
        return {
            "maps": [training, test],
            "training": [game._asdict() for game in practice],
            "games": [game._asdict() for game in games],
        }

    def _learn(self, learner: Learner, seed: int) -> list[Harvest]:
        harvests = []
        for _ in range(self.sequence):
            with farm(seed, self.government, self.server) as site:
                harvests.append(site.play(by_learning(learner, site), self.turns))
            learner.end_game(harvests[-1].food)
        return harvests

    def _baseline(self, trial: Trial, seed: int) -> list[Harvest]:
        placers = [at_random(random.Random(trial.seed))] * min(RANDOM_GAMES, self.sequence)
        harvests = []
        for place in placers if trial.arm == RANDOM else [at_best]:
            with farm(seed, self.government, self.server) as site:
                harvests.append(site.play(place, self.turns))
        return harvests

    def report(self, results: Sequence[Result]) -> Report:
        sequences = complete_pairs(results)
        gains = {measure: initial_gain(sequences, measure) for measure in MEASURES}
        added = initial_gain(sequences, "food", LOOK_UP) if LOOK_UP in sequences else None
        famines = {
            arm: sum(game["famines"] for run in runs for game in run["training"] + run["games"])
            for arm, runs in sequences.items()
            if arm in (TRAINED, HEEDLESS)
        }
        optimum, untrained = (
            fmean(self._curve(sequences, arm, "food")[0]) for arm in (OPTIMUM, UNTRAINED)
        )
        figures = {
            **gains["food"],
            "government": self.government,
            "optimum_gain": optimum / untrained - 1 if untrained else None,
            "sequences": len(sequences[TRAINED]),
            "surplus": gains["surplus"],
            "analogy_over_look_up": added,
            "famines": {
                "with_failure_learning": famines[TRAINED],
                "without_failure_learning": famines[HEEDLESS],
                "ratio": famines[TRAINED] / famines[HEEDLESS] if famines[HEEDLESS] else None,
            },
            "curves": {
                arm: [fmean(game) for game in self._curve(sequences, arm, "food")]
                for arm in sequences
            },
            "starved": {
                arm: sum(not game["size"] for run in runs for game in run["games"])
                for arm, runs in sequences.items()
            },
            "maps": [run["maps"] for run in sequences[TRAINED]],
            "paper": {"initial_gain": PAPER_GAIN, "p_value": PAPER_P, "famine_ratio": 0.5},
        }
        notes = [
            f"Famines in both cities: {famines[TRAINED]} when learning from failure, and"
            f" {famines[HEEDLESS]} when not. The paper's were halved."
        ]
        return Report(figures, [self._conditions(sequences), gain_table(gains, added)], notes)

    def _curve(self, sequences: Sequences, arm: str, measure: str) -> list[list[float]]:
        """For each game in the test city, its figure in every pair. Baselines do not learn."""
        runs = [[game[measure] for game in run["games"]] for run in sequences[arm]]
        if arm in (RANDOM, OPTIMUM):
            return [[fmean(run) for run in runs]] * self.sequence
        return [list(game) for game in zip(*runs, strict=True)]

    def _conditions(self, sequences: Sequences) -> Table:
        rows = []
        for arm in sequences:
            food = self._curve(sequences, arm, "food")
            famines = fmean(map(fmean, self._curve(sequences, arm, "famines")))
            rows.append([arm, f"{mean(food[0]):.1f}", f"{mean(food[-1]):.1f}", f"{famines:.2f}"])
        header = ["condition", "first game", "last game", "famines a game"]
        return Table(f"Food grown in turn {self.turns}, in the test city", header, rows)

    def plot(self, results: Sequence[Result], report: Report, figure: "Figure") -> None:
        sequences, games = complete_pairs(results), range(1, self.sequence + 1)
        for index, (measure, label) in enumerate(MEASURES.items(), start=1):
            axes = figure.add_subplot(1, len(MEASURES), index)
            for arm in sequences:
                means = [fmean(game) for game in self._curve(sequences, arm, measure)]
                axes.plot(games, means, STYLES[arm], label=arm, markersize=4)
            axes.set(xlabel="game in the test city", ylabel=f"{label} in turn {self.turns}")
            axes.set_xticks(games)
            axes.set_ylim(bottom=min(0, axes.get_ylim()[0]))
        figure.axes[0].legend(loc="lower right")
        figure.suptitle(f"Transfer between cities: means of {len(sequences[TRAINED])} sequences")


def complete_pairs(results: Sequence[Result]) -> Sequences:
    """The figures of the seeds on which no condition crashed."""
    figures = {result.trial: result.figures for result in results if result.error is None}
    seeds = sorted({trial.seed for trial in figures})
    tried = {result.trial.arm for result in results}  # older results lack the look-up
    arms = [arm for arm in STYLES if arm != LOOK_UP or arm in tried]
    whole = [seed for seed in seeds if all(Trial(seed, arm) in figures for arm in arms)]
    if not whole:
        raise LabError("no pair of cities was played in every condition")
    return {arm: [figures[Trial(seed, arm)] for seed in whole] for arm in arms}


def initial_gain(sequences: Sequences, measure: str, baseline: str = UNTRAINED) -> dict[str, Any]:
    """The first game, trained over the baseline, less one, and a two-sided paired t-test."""
    from scipy.stats import ttest_rel

    trained, others = (
        [run["games"][0][measure] for run in sequences[arm]] for arm in (TRAINED, baseline)
    )
    quotient = ratio(trained, others)
    varies = len({ours - theirs for ours, theirs in zip(trained, others, strict=True)}) > 1
    return {
        "initial_gain": quotient.value - 1 if quotient else None,
        "p_value": float(ttest_rel(trained, others).pvalue) if varies else None,
        "difference": difference(trained, others).json(),
    }


def gain_table(gains: Mapping[str, Mapping[str, Any]], added: Mapping[str, Any] | None) -> Table:
    def shown(value: float | None, spec: str) -> str:
        return "-" if value is None else format(value, spec)

    labelled = {MEASURES[measure]: gain for measure, gain in gains.items()}
    if added:
        labelled["food grown, over look-up only"] = added
    rows = [
        [label, shown(gain["initial_gain"], "+.0%"), shown(gain["p_value"], ".2g")]
        for label, gain in labelled.items()
    ]
    paper = ["the paper", f"{PAPER_GAIN:+.0%}", str(PAPER_P)]
    return Table("The first game, trained over untrained", ["measure", "gain", "p"], [*rows, paper])
