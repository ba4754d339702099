"""Live prediction: one player's turns go in, and the risk of war comes out as facts."""

from collections.abc import Iterator
from math import ceil

import attrs

from freeciv_tms import facts
from freeciv_tms.engine import Fact
from freeciv_tms.game import Game
from freeciv_tms.learning._opponents.odds import PLACES, Odds
from freeciv_tms.learning._opponents.opponents import OpponentModel
from freeciv_tms.learning._opponents.sightings import sightings, soldiers_near
from freeciv_tms.learning._opponents.signs import SIGNS, Evidence

SIGNS_SHOWN = 3
TELLING = 0.1  # in log odds; a sign that adds less is not worth naming


@attrs.frozen(kw_only=True)
class Prediction:
    """The `risk`, from 0 to 1, that a rival declares war within ten turns, and what suggests it."""

    rival: str
    risk: float
    alarming: bool
    signs: tuple[str, ...]


class Lookout:
    """Watches one player's rivals. Give it to an `Advisor` as an observer, or call `predict`.

    It predicts from a single turn, and better when it has been shown the turns before. Unless
    `adapt` is false, it also adjusts its own copy of the model's weights to how its predictions
    turn out. An earlier turn, or another player's, makes it start afresh.
    """

    def __init__(self, model: OpponentModel | None = None, *, adapt: bool = True) -> None:
        self._model = model or OpponentModel.load()
        self._adapt = adapt
        self._forget()

    def __repr__(self) -> str:
        return f"<Lookout on {len(self._now)} rivals>"

    def predict(self, game: Game) -> dict[int, Prediction]:
        """Take in this turn, and predict for each rival that we have a treaty with, by number."""
        self._remember(game)
        return {
            rival: Prediction(
                rival=game.rivals[rival].name,
                risk=risk,
                alarming=risk >= self._model.alarm,
                signs=self._signs(self._now[rival]),
            )
            for rival, risk in self._odds.risks(game.turn, self._now).items()
        }

    def __call__(self, game: Game) -> list[Fact]:
        """The predictions about AIs as facts, with what else the defence pack reads."""
        alarm = ceil(100 * self._model.alarm)
        told: list[Fact] = [facts.WarAlarm(alarm)]
        for rival, prediction in self.predict(game).items():
            if not game.rivals[rival].is_ai:
                continue  # The model has seen no human play.
            # Rounding must not carry a risk across the alarm.
            percent = round(100 * prediction.risk)
            percent = max(percent, alarm) if prediction.alarming else min(percent, alarm - 1)
            player = facts.Player(prediction.rival)
            signs = "; ".join(prediction.signs) or "nothing in particular"
            told += [facts.WarRisk(player, percent), facts.WarSigns(player, signs)]
        return [*told, *_in_plain_sight(game)]

    def _forget(self) -> None:
        self._odds = Odds(self._model.terms, self._model.bias, self._adapt)
        self._watcher: tuple[int, str] | None = None
        self._turn = 0
        self._before: dict[int, Evidence] = {}
        self._now: dict[int, Evidence] = {}

    def _remember(self, game: Game) -> None:
        """A second look at one turn replaces the first."""
        watcher = (game.player.number, game.player.nation)
        if watcher != self._watcher or game.turn < self._turn:
            self._forget()
        if game.turn > self._turn:
            self._before = self._now
        self._watcher, self._turn = watcher, game.turn
        self._now = {
            rival: Evidence.of(sighting, self._before.get(rival))
            for rival, sighting in sightings(game).items()
        }

    def _signs(self, evidence: Evidence) -> tuple[str, ...]:
        shares: dict[str, float] = {}
        for name, share in self._odds.shares(evidence).items():
            if words := SIGNS[PLACES[name]].describe(evidence.history):
                shares[words] = shares.get(words, 0) + share
        telling = [words for words, share in shares.items() if share >= TELLING]
        return tuple(sorted(telling, key=lambda words: -shares[words])[:SIGNS_SHOWN])


def _in_plain_sight(game: Game) -> Iterator[Fact]:
    for rival in game.rivals.values():
        player = facts.Player(rival.name)
        if rival.is_alive and rival.relation == "Cease-fire":
            yield facts.CeaseFireEnds(player, rival.turns_left)
        for city in game.cities.values():
            if number := soldiers_near(game, rival.number, [city]):
                yield facts.SoldiersNear(facts.Tile(city.position), player, number)
