"""The odds of war as a weighted sum of signs, with weights that adapt as a game goes on.

A prediction is learned from only once its ten turns are over, whether or not war came sooner.
Learning from wars at once and from peace ten turns late would bias the weights towards war.
"""

from collections.abc import Mapping, Sequence
from math import exp
from operator import mul
from typing import NamedTuple

from freeciv_tms.learning._opponents.chronicle import HORIZON
from freeciv_tms.learning._opponents.signs import SIGNS, Evidence

PLACES = {sign.name: place for place, sign in enumerate(SIGNS)}

# Steps of gradient descent on the log loss: for the weights that all rivals share, and for each
# rival's own mood_inputs.
STEP = 0.002
TEMPER_STEP = 0.02


class Term(NamedTuple):
    """A sign's weight, for each `spread` by which it lies above its `mean` in training."""

    sign: str
    weight: float
    mean: float
    spread: float


def standardised(terms: Sequence[Term], evidence: Evidence) -> list[float]:
    variables = evidence.variables
    return [
        0.0 if (x := variables[PLACES[sign]]) is None else (x - mean) / spread
        for sign, _, mean, spread in terms
    ]


class Odds:
    """One watcher's weights in one game."""

    def __init__(self, terms: Sequence[Term], bias: float, adapt: bool) -> None:
        self._terms = terms
        self._weights = [term.weight for term in terms]
        self._bias = bias
        self._adapt = adapt
        self._tempers: dict[int, float] = {}
        self._open: dict[int, dict[int, list[float]]] = {}  # predictions, by turn and rival
        self._declarations: set[tuple[int, int]] = set()  # (rival, turn)

    def risks(self, turn: int, rivals: Mapping[int, Evidence]) -> dict[int, float]:
        """Take in a turn, and give the chance of war with each rival that is not at war yet."""
        cases = {n: standardised(self._terms, e) for n, e in rivals.items() if e.variables}
        if self._adapt:
            self._declarations |= {(n, turn) for n, e in rivals.items() if e.history.has_declared}
            self._learn(turn)
            self._open[turn] = cases
        return {rival: self._risk(rival, case) for rival, case in cases.items()}

    def shares(self, evidence: Evidence) -> dict[str, float]:
        """What each sign adds to the log odds of war, against an average turn."""
        parts = zip(self._terms, self._weights, standardised(self._terms, evidence), strict=True)
        return {term.sign: weight * value for term, weight, value in parts}

    def _risk(self, rival: int, case: Sequence[float]) -> float:
        log_odds = self._bias + self._tempers.get(rival, 0) + sum(map(mul, self._weights, case))
        return 1 / (1 + exp(min(-log_odds, 700)))

    def _learn(self, now: int) -> None:
        for turn in [turn for turn in self._open if turn + HORIZON <= now]:
            cases = self._open.pop(turn)
            if now > turn + 2 * HORIZON:  # we were not looking
                continue
            hostile = {n for n, when in self._declarations if turn < when <= turn + HORIZON}
            for rival, case in cases.items():
                error = (rival in hostile) - self._risk(rival, case)
                self._tempers[rival] = self._tempers.get(rival, 0) + TEMPER_STEP * error
                self._weights = [
                    weight + STEP * error * value
                    for weight, value in zip(self._weights, case, strict=True)
                ]
