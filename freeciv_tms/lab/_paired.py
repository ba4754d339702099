"""Paired games: every arm plays every seed, and is compared with the baseline seed by seed.

A crash never flatters an arm under test. Its own crashed game takes the worst value that any game
reached, and a crashed game of the baseline takes the best.
"""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from math import ceil, isfinite
from typing import TYPE_CHECKING, Any, ClassVar, Literal

from freeciv_tms.lab._experiment import Experiment, LabError, Report, Result, Table, Trial
from freeciv_tms.lab._intervals import Estimate, difference, mean, ratio

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

Samples = dict[str, list[float]]  # for each arm, one value a seed
PLOTS_IN_A_ROW = 4


class Paired(Experiment):
    """An experiment that compares `arms` on the same seeds. The last arm is the baseline.

    `measures` names the figures that `play` returns, and whether "more" or "less" is better.
    `published` may give a paper's finding on a measure, which is shown beside our improvement.
    """

    arms: ClassVar[Sequence[str]]
    measures: ClassVar[Mapping[str, Literal["more", "less"]]]
    published: ClassVar[Mapping[str, str]] = {}

    @abstractmethod
    def play(self, seed: int, arm: str) -> Mapping[str, Any]:
        """Play one game, and return a number for each measure. Other keys are stored too."""

    def trials(self, seeds: range) -> Sequence[Trial]:
        return [Trial(seed, arm) for seed in seeds for arm in self.arms]

    def run(self, trial: Trial) -> Mapping[str, Any]:
        figures = self.play(trial.seed, trial.arm)
        for measure in self.measures:
            value = figures.get(measure)
            if not isinstance(value, int | float) or not isfinite(value):
                raise LabError(f"the game gave {value!r} for {measure}, which is not a number")
        return figures

    def report(self, results: Sequence[Result]) -> Report:
        samples = {measure: self._samples(results, measure) for measure in self.measures}
        notes = ["Brackets hold 95% confidence intervals."]
        if any(result.error for result in results):
            notes.append(
                f"A crashed game counts as the worst seen, or for {self.arms[-1]} as the best."
            )
        return Report(
            {"measures": {name: self._figures(name, samples[name]) for name in samples}},
            [self._table(arm, samples) for arm in self.arms[:-1]],
            notes,
        )

    def plot(self, results: Sequence[Result], report: Report, figure: "Figure") -> None:
        rows = ceil(len(self.measures) / PLOTS_IN_A_ROW)
        columns = ceil(len(self.measures) / rows)
        figure.set_size_inches(3.6 * columns, 3.6 * rows + 0.4)
        for place, measure in enumerate(self.measures, start=1):
            axes = figure.add_subplot(rows, columns, place)
            self._scatter(axes, measure, self._samples(results, measure))

    def _samples(self, results: Sequence[Result], measure: str) -> Samples:
        seen = [result.figures[measure] for result in results if not result.error]
        worst, best = min(seen), max(seen)
        if self.measures[measure] == "less":
            worst, best = best, worst
        samples: Samples = {arm: [] for arm in self.arms}
        for result in results:
            forfeit = best if result.trial.arm == self.arms[-1] else worst
            samples[result.trial.arm].append(forfeit if result.error else result.figures[measure])
        return samples

    def _figures(self, measure: str, samples: Samples) -> dict[str, Any]:
        *tested, baseline = self.arms
        ratios = {arm: ratio(samples[arm], samples[baseline]) for arm in tested}
        return {
            "better": self.measures[measure],
            "baseline": baseline,
            "mean": {arm: mean(samples[arm]).json() for arm in self.arms},
            "difference": {
                arm: difference(samples[arm], samples[baseline]).json() for arm in tested
            },
            "ratio": {arm: estimate and estimate.json() for arm, estimate in ratios.items()},
            "improvement": {
                arm: times and self._improvement(measure, times).json()
                for arm, times in ratios.items()
            },
            "published": self.published.get(measure),
        }

    def _improvement(self, measure: str, times: Estimate) -> Estimate:
        """A ratio as the share by which an arm did better."""
        sign = 1 if self.measures[measure] == "more" else -1
        ends = sorted(sign * (end - 1) for end in (times.low, times.high) if end is not None)
        return Estimate(sign * (times.value - 1), *ends)

    def _table(self, arm: str, samples: Mapping[str, Samples]) -> Table:
        baseline = self.arms[-1]
        verdict = ("improvement", "published") if self.published else ("ratio",)
        rows = []
        for measure, sample in samples.items():
            ours, theirs = sample[arm], sample[baseline]
            times = ratio(ours, theirs)
            row = [
                measure.replace("_", " "),
                f"{mean(ours).value:.1f}",
                f"{mean(theirs).value:.1f}",
                f"{difference(ours, theirs):+.1f}",
                f"{times:.3f}" if times else "",
            ]
            if self.published:
                gain = f"{self._improvement(measure, times):+.1%}" if times else ""
                row[-1:] = gain, self.published.get(measure, "")
            rows.append(row)
        title = f"{arm} against {baseline}, {len(ours)} paired games"
        return Table(title, ("measure", arm, baseline, "difference", *verdict), rows)

    def _scatter(self, axes: "Axes", measure: str, samples: Samples) -> None:
        """One dot a seed. The diagonal is where an arm did just as the baseline did."""
        *tested, baseline = self.arms
        for arm in tested:
            times = ratio(samples[arm], samples[baseline])
            label = f"{arm}: ratio {times:.2f}" if times else arm
            axes.scatter(samples[baseline], samples[arm], s=18, alpha=0.7, label=label)
        middle = mean(samples[baseline]).value
        axes.axline((middle, middle), slope=1, color="grey", linewidth=0.8)
        axes.set_title(f"{measure.replace('_', ' ')} ({self.measures[measure]} is better)", size=10)
        axes.set(xlabel=baseline, ylabel=" / ".join(tested))
        axes.ticklabel_format(scilimits=(-3, 4))
        axes.legend(fontsize=8, loc="upper center", bbox_to_anchor=(0.5, -0.18), frameon=False)
