"""The experiment `government`: how much of an exhaustive search's gain the bounded one finds."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean
from typing import TYPE_CHECKING, Any, Literal

import attrs

from freeciv_tms.economy import Economy, choose_government
from freeciv_tms.game import Game
from freeciv_tms.lab._experiment import Report, Result, Table, option
from freeciv_tms.lab._positions import OnPositions, cases_of, provenance

if TYPE_CHECKING:
    from matplotlib.figure import Figure

OURS = "built-in hints"
ARMS = (OURS, "no hints", "wrong hints")


@attrs.frozen(kw_only=True)
class GovernmentStudy(OnPositions):
    """Compare the bounded government search with trying every government and every rate.

    The want ratio is the share of the exhaustive search's gain over the present choice that the
    bounded search finds. Positions in which nothing can be gained have none, and are counted apart.
    """

    name = "government"

    difficulty: Literal["novice", "easy", "normal", "hard"] = option("hard", "The search's budget.")

    def cases(self, game: Game) -> Iterator[Mapping[str, Any]]:
        economy = Economy(game)
        bounded = choose_government(economy, difficulty=self.difficulty)
        exhaustive = choose_government(economy, limit=sys.maxsize, hints=())
        budget = len(bounded.outlooks)
        # The worst regimes of all, as many as the built-in hints mark.
        ranking = sorted(exhaustive.outlooks, key=lambda outlook: outlook.want)
        wrong = [outlook.regime for outlook in ranking[: (budget + 1) // 2]]
        searches = (
            bounded,
            choose_government(economy, limit=budget, hints=()),
            choose_government(economy, limit=budget, hints=wrong),
        )
        misled = choose_government(economy, limit=sys.maxsize, hints=wrong)
        yield {
            "evaluated": budget,
            "candidates": exhaustive.candidates,
            "gain": exhaustive.gain,
            "found": {arm: search.gain for arm, search in zip(ARMS, searches, strict=True)},
            "revolution": exhaustive.best.regime.government != game.player.government,
            "same_despite_wrong_hints": misled.best == exhaustive.best,
        }

    def report(self, results: Sequence[Result]) -> Report:
        cases = cases_of(results)
        ratios = {arm: _ratios(cases, arm) for arm in ARMS}
        means = {arm: fmean(ratios[arm]) if ratios[arm] else None for arm in ARMS}
        share = sum(c["evaluated"] for c in cases) / sum(c["candidates"] for c in cases)
        same = sum(case["same_despite_wrong_hints"] for case in cases)
        figures = {
            "want_ratio": means[OURS],
            "evaluated_share": share,
            "source": provenance(results),
            "positions": len(cases),
            "positions_with_gain": len(ratios[OURS]),
            "revolutions": sum(case["revolution"] for case in cases),
            "want_ratio_by_hints": means,
            "best_found": {arm: ratios[arm].count(1) for arm in ARMS},
            "same_despite_wrong_hints": same,
        }
        rows = [
            (
                arm,
                "-" if mean is None else f"{mean:.3f}",
                f"{ratios[arm].count(1)} of {len(ratios[arm])}",
            )
            for arm, mean in means.items()
        ]
        title = f"{len(cases)} positions from {provenance(results)}"
        notes = [
            f"Each search evaluated {share:.1%} of the regimes.",
            f"With the whole space as its budget, wrong hints left the answer as it was in {same}"
            f" of {len(cases)} positions.",
        ]
        return Report(figures, [Table(title, ("search", "want ratio", "best found"), rows)], notes)

    def plot(self, results: Sequence[Result], report: Report, figure: "Figure") -> None:
        axes = figure.add_subplot()
        for arm in ARMS:
            ratios = sorted(_ratios(cases_of(results), arm))
            axes.plot(range(1, len(ratios) + 1), ratios, marker=".", label=arm)
        axes.set(xlabel="positions with a gain, worst first", ylabel="share of the gain found")
        axes.legend()


def _ratios(cases: Sequence[Mapping[str, Any]], arm: str) -> list[float]:
    return [case["found"][arm] / case["gain"] for case in cases if case["gain"] > 0]
