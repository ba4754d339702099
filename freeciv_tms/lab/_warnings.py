"""How good a method's warnings of war were, over games that it had not seen."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from freeciv_tms.lab._intervals import CONFIDENCE, Estimate

if TYPE_CHECKING:
    from numpy.typing import NDArray

RESAMPLES = 2000


class Warnings(NamedTuple):
    """For each case of one game: whether war came, a method's score, and whether it warned."""

    wars: Sequence[bool]
    scores: Sequence[float]
    warned: Sequence[bool]


def judge(games: Sequence[Warnings]) -> dict[str, Any]:
    """Figures over all cases, of which some must be wars and some not."""
    import numpy as np
    from sklearn.metrics import roc_auc_score

    counts = np.array([_confusion(game) for game in games])
    quiet, false_alarms, missed, hits = counts.sum(axis=0).tolist()
    accuracy = _balanced_accuracy(counts)
    return {
        "balanced_accuracy": accuracy.value,
        "low": accuracy.low,
        "high": accuracy.high,
        "auc": float(roc_auc_score(*pooled(games))),
        "accuracy": (hits + quiet) / (hits + quiet + missed + false_alarms),
        "recall": hits / (hits + missed),
        "false_alarm_rate": false_alarms / (false_alarms + quiet),
        "precision": hits / (hits + false_alarms) if hits + false_alarms else None,
    }


def pooled(games: Sequence[Warnings]) -> tuple[list[bool], list[float]]:
    return [war for g in games for war in g.wars], [score for g in games for score in g.scores]


def row(name: str, figures: Mapping[str, Any]) -> list[str]:
    """The figures of `judge`, under COLUMNS."""
    accuracy = Estimate(figures["balanced_accuracy"], figures["low"], figures["high"])
    shares = (figures[key] for key in ("accuracy", "recall", "false_alarm_rate", "precision"))
    return [
        name,
        f"{accuracy:.3f}",
        f"{figures['auc']:.3f}",
        *("" if share is None else f"{share:.0%}" for share in shares),
    ]


COLUMNS = ("method", "balanced accuracy", "AUC", "correct", "recall", "false alarms", "precision")


def _confusion(game: Warnings) -> "NDArray[Any]":
    import numpy as np

    return np.bincount(2 * np.array(game.wars, int) + np.array(game.warned, int), minlength=4)


def _balanced_accuracy(counts: "NDArray[Any]") -> Estimate:
    """The interval resamples whole games, since the turns of one game are not independent."""
    import numpy as np

    def of(totals: "NDArray[Any]") -> Any:
        quiet, false_alarms, missed, hits = totals.T
        return (hits / (hits + missed) + quiet / (quiet + false_alarms)) / 2

    value = float(of(counts.sum(axis=0)))
    if len(counts) < 2:
        return Estimate(value)
    draws = np.random.default_rng(0).integers(len(counts), size=(RESAMPLES, len(counts)))
    with np.errstate(invalid="ignore"):  # a draw may hold no war
        resampled = of(counts[draws].sum(axis=1))
    low, high = np.nanquantile(resampled, [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2]).tolist()
    return Estimate(value, low, high)
