"""The experiments `exploration` and `sites`: Houk's (2004) island games, section 5.8.

The agent plays by the paper's settings in every arm, but for the one part that is under test.
It makes no voyages, since the measures are of one island.
"""

from abc import abstractmethod
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar

import attrs

from freeciv_tms import rules
from freeciv_tms.agent import Agent, Style
from freeciv_tms.client import private_server
from freeciv_tms.game import Game, Position
from freeciv_tms.lab._experiment import LabError, Report, Result, option
from freeciv_tms.lab._games import citizens, positions
from freeciv_tms.lab._paired import Paired
from freeciv_tms.terrain import (
    Exploring,
    PackScorer,
    PaperScorer,
    QualitativeMap,
    Settling,
    Sites,
    Survey,
)

if TYPE_CHECKING:
    from matplotlib.figure import Figure

ISLAND: Mapping[str, int | str] = {
    "generator": "ISLAND",
    "startpos": "SINGLE",
    "huts": 0,
    "barbarians": "DISABLED",
    "animals": 0,
}
MILESTONES = ("republic", "explored", "settled")
RATES = (1, 5, 10)  # of interest, in percent a turn

Founding = tuple[int, float]  # a city's turn, and its site's value


@attrs.frozen(kw_only=True)
class OnIslands(Paired):
    """The paper's measures, for the two `Style`s that a subclass gives."""

    measures: ClassVar = {
        "republic": "less",
        "goods_left": "less",
        "explored": "less",
        "settled": "less",
        **{f"future_value_{rate}": "more" for rate in RATES},
        "present_value_5": "more",
        "citizens": "more",
    }

    turns: int = option(120, "Turns to play.", least=1)
    ruleset: str = option("classic", "A name, or a modpack's directory.")
    server: str | None = option(None, "The Freeciv server to run.")

    @abstractmethod
    def style(self, arm: str) -> Style:
        """How the agent plays in this arm."""

    def play(self, seed: int, arm: str) -> Mapping[str, Any]:
        style = self.style(arm)
        reached: dict[str, int] = {}
        home = None
        hosting = private_server(
            seed=seed, ruleset=self.ruleset, settings=ISLAND, program=self.server
        )
        islander = partial(Agent, style=style, without=[rules.voyages.name])
        for game in positions(hosting, islander, self.turns):
            home = home or _start(game)
            if _has_republic(game):
                reached.setdefault("republic", game.turn)
            if "explored" not in reached and _shores(game, home) <= game.map.tiles.keys():
                reached["explored"] = game.turn
        assert home
        foundings = _foundings(game)
        if foundings and not _sites_left(game, home, style.settling):
            reached["settled"] = foundings[-1][0]
        turns = {milestone: reached.get(milestone, self.turns) for milestone in MILESTONES}
        return {
            **turns,
            **_values(foundings, turns["settled"]),
            "goods_left": _goods_left(game, home),
            "citizens": citizens(game),
            "foundings": foundings,
            "unreached": [milestone for milestone in MILESTONES if milestone not in reached],
        }

    def report(self, results: Sequence[Result]) -> Report:
        report = super().report(_valued_together(results))
        unreached = {
            arm: Counter(
                milestone
                for result in results
                if result.trial.arm == arm
                for milestone in result.figures.get("unreached", ())
            )
            for arm in self.arms
        }
        notes = [
            f"In {games} games, {arm} never reached '{milestone}'; they count as turn {self.turns}."
            for arm, counts in unreached.items()
            for milestone, games in counts.items()
        ]
        figures = {**report.figures, "unreached": unreached}
        return Report(figures, report.tables, [*notes, *report.notes])

    def plot(self, results: Sequence[Result], report: Report, figure: "Figure") -> None:
        super().plot(_valued_together(results), report, figure)


@attrs.frozen(kw_only=True)
class Exploration(OnIslands):
    """Compare the paper's explorer with the server's auto-explore, alone on an island."""

    name = "exploration"
    arms = ("explorer", "auto-explore")
    published: ClassVar = {  # over four games
        "republic": "+4.5%",
        "goods_left": "+10.5%",
        "explored": "-7.7%",
        "settled": "+5.0%",
        "future_value_1": "+8.5%",
        "future_value_5": "+7.1%",
        "future_value_10": "+11.2%",
    }

    def style(self, arm: str) -> Style:
        return Style(settling=Settling(), exploring=Exploring() if arm == "explorer" else None)


@attrs.frozen(kw_only=True)
class SiteScorers(OnIslands):
    """Compare the paper's site scorer with the forum's Boolean rules, alone on an island."""

    name = "sites"
    arms = ("paper", "forum")

    def style(self, arm: str) -> Style:
        scorer = PaperScorer() if arm == "paper" else PackScorer(rules.sites)
        return Style(settling=Settling(scorer=scorer), exploring=Exploring())


def _start(game: Game) -> Position:
    places = [city.position for city in game.cities.values()]
    return (places or [unit.position for unit in game.units.values()])[0]


def _has_republic(game: Game) -> bool:
    if "Republic" not in game.ruleset.governments:
        raise LabError(f"the ruleset {game.ruleset.name} has no Republic to reach")
    return game.meets(game.ruleset.governments["Republic"].reqs)


def _island(game: Game, home: Position) -> set[Position]:
    """The known land of the island on which we began."""
    tiles = game.map.tiles
    return {at for at, tile in tiles.items() if tile.continent == tiles[home].continent}


def _shores(game: Game, home: Position) -> set[Position]:
    """That land, and every tile beside it."""
    island = _island(game, home)
    return island.union(*map(game.map.grid.neighbours, island))


def _goods_left(game: Game, home: Position) -> int:
    ground, within = QualitativeMap(game).ground, game.map.grid.within
    taken = {at for city in game.cities.values() for at in within(city.position, city.radius_sq)}
    return sum(ground[at].good for at in _shores(game, home) - taken if at in ground)


def _sites_left(game: Game, home: Position, settling: Settling) -> bool:
    known = QualitativeMap(game)
    sites = _island(game, home).intersection(Sites(known, settling).candidates())
    survey = Survey(known)
    return any(settling.scorer(survey, site) is not None for site in sites)


def _foundings(game: Game) -> list[Founding]:
    """Each site is valued on the map as finally known, with only the earlier cities standing."""
    unworked = {at: attrs.evolve(tile, worked_by=None) for at, tile in game.map.tiles.items()}
    then = attrs.evolve(game.with_tiles(unworked), cities={})
    known, evaluate, foundings = QualitativeMap(then), PaperScorer(goods=0), []
    for city in sorted(game.cities.values(), key=lambda city: (city.turn_founded, city.id)):
        foundings.append((city.turn_founded, evaluate(Survey(known), city.position) or 0))
        known.update(known.game.with_city(city))
    return foundings


def _values(foundings: Sequence[Founding], turn: int) -> dict[str, float]:
    def value(rate: int, at: int) -> float:
        return sum(worth * (1 + rate / 100) ** (at - founded) for founded, worth in foundings)

    future = {f"future_value_{rate}": value(rate, turn) for rate in RATES}
    return {**future, "present_value_5": value(5, 0)}


def _valued_together(results: Sequence[Result]) -> list[Result]:
    """The paper takes both arms' future values at the turn in which the slower has settled."""
    ends: dict[int, int] = {}
    for result in results:
        seed = result.trial.seed
        ends[seed] = max(ends.get(seed, 0), result.figures.get("settled", 0))
    return [
        result
        if result.error
        else Result(
            result.trial,
            {**result.figures, **_values(result.figures["foundings"], ends[result.trial.seed])},
        )
        for result in results
    ]
