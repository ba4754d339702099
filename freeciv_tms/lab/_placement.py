"""The experiment `placement`: how often, and by how much, placement beats a save's arrangement."""

from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean
from typing import TYPE_CHECKING, Any

import attrs

from freeciv_tms.economy import Aims, CityReport, Economy, Outputs, place, place_all
from freeciv_tms.game import Game
from freeciv_tms.lab._experiment import Report, Result, Table
from freeciv_tms.lab._positions import OnPositions, cases_of, provenance

if TYPE_CHECKING:
    from matplotlib.figure import Figure

AIMS = Aims()
# What a standing is made of, the weightiest first.
VERDICTS = ("order restored", "deficit reduced", "more output")

Standing = Sequence[float]


@attrs.frozen(kw_only=True)
class PlacementStudy(OnPositions):
    """Compare citizen placement with the arrangements in real saves, by the same aims.

    Each city is arranged alone, on its own and the free tiles. Then each player's cities are
    arranged together, sharing the tiles that they contest.
    """

    name = "placement"

    def cases(self, game: Game) -> Iterator[Mapping[str, Any]]:
        economy = Economy(game)
        yield {
            "saved": [_standing(city.report) for city in economy],
            "alone": [_standing(place(city, AIMS).report) for city in economy],
            "together": [_standing(found.report) for found in place_all(economy, AIMS).values()],
            "output": [_weighed(city.report.production) for city in economy],
        }

    def report(self, results: Sequence[Result]) -> Report:
        cases = cases_of(results)
        cities = [pair for c in cases for pair in zip(c["saved"], c["alone"], strict=True)]
        empires = [(_summed(case["saved"]), _summed(case["together"])) for case in cases]
        by_city, by_empire = _tally(cities), _tally(empires)
        gains = _gains(cases)
        figures = {
            "source": provenance(results),
            "cities": len(cities),
            "better_share": sum(by_city[verdict] for verdict in VERDICTS) / len(cities),
            "mean_gain": fmean(gains) if gains else None,
            "by_city": by_city,
            "empires": len(empires),
            "by_empire": by_empire,
        }
        rows = [(verdict, by_city[verdict], by_empire[verdict]) for verdict in by_city]
        title = f"Against the arrangements in {provenance(results)}"
        table = Table(title, ("", "cities, each alone", "empires, sharing tiles"), rows)
        note = "Where only output rose, it rose by {:.1%} of the city's weighted production."
        return Report(figures, [table], [note.format(fmean(gains))] if gains else [])

    def plot(self, results: Sequence[Result], report: Report, figure: "Figure") -> None:
        axes = figure.add_subplot()
        axes.hist([100 * gain for gain in _gains(cases_of(results))], bins=30)
        axes.set(xlabel="gain, in percent of weighted production", ylabel="cities")


def _standing(report: CityReport) -> Standing:
    """Judged from the report alone, so that a fault in the placement's own merit would show."""
    deficit = min(0, report.surplus.food) ** 2 + min(0, report.surplus.shield) ** 2
    return [-report.disorder, -deficit, _weighed(report.surplus)]


def _weighed(outputs: Outputs) -> float:
    return sum(weight * getattr(outputs, name) for name, weight in AIMS.weights.items())


def _summed(standings: Sequence[Standing]) -> Standing:
    return [sum(tier) for tier in zip(*standings, strict=True)]


def _verdict(old: Standing, new: Standing) -> str:
    for verdict, before, after in zip(VERDICTS, old, new, strict=True):
        if before != after:
            return verdict if after > before else "worse"
    return "as good already"


def _tally(pairs: Sequence[tuple[Standing, Standing]]) -> dict[str, int]:
    verdicts = [_verdict(old, new) for old, new in pairs]
    return {name: verdicts.count(name) for name in (*VERDICTS, "as good already", "worse")}


def _gains(cases: Sequence[Mapping[str, Any]]) -> list[float]:
    return [
        (new[-1] - old[-1]) / output
        for case in cases
        for old, new, output in zip(case["saved"], case["alone"], case["output"], strict=True)
        if _verdict(old, new) == VERDICTS[-1] and output > 0
    ]
