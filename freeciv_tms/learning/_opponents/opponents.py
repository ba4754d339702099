"""The opponent model: a logistic regression for "this rival declares war within ten turns".

It is Rohs's weighted sum with more variables. Fitting needs the `lab` extra; predicting does not.
"""

from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import Any, Self

import attrs

from freeciv_tms._storage import StorageError, StrPath, read_document, write_document
from freeciv_tms.learning._opponents.chronicle import Chronicle, OpponentError
from freeciv_tms.learning._opponents.odds import PLACES, Odds, Term
from freeciv_tms.learning._opponents.signs import SIGNS, Evidence

KIND = "freeciv-tms opponent model"
VERSION = 1
SHIPPED = Path(__file__).parents[1] / "data" / "opponents.json"
SHRINKAGE = 100  # turns are far from independent, so the weights are held back more than usual


@attrs.frozen(kw_only=True, repr=False)
class OpponentModel:
    """Weights for the signs of war, and the `alarm`: the risk from which war is predicted.

    It was fitted to so many `games` with so many declared `wars`.
    """

    terms: tuple[Term, ...]
    bias: float
    alarm: float
    games: int
    wars: int

    def __repr__(self) -> str:
        return f"<OpponentModel of {self.wars} wars in {self.games} games, alarm {self.alarm:.0%}>"

    @classmethod
    def fit(cls, games: Iterable[Chronicle], *, variables: Collection[str] | None = None) -> Self:
        """Fit the weights, and set the alarm where balanced accuracy in these games is highest.

        `variables` limits it to some groups of signs: "strength", "attitude", "treaty",
        "third parties", "borders".
        """
        groups = {sign.group for sign in SIGNS}
        if variables is not None and not (variables and groups.issuperset(variables)):
            raise OpponentError(f"variables must be some of {sorted(groups)}, not {variables!r}")
        names = [sign.name for sign in SIGNS if variables is None or sign.group in variables]
        games = list(games)
        examples = [example for game in games for example in _examples(game)]
        if {war for _, war in examples} != {True, False}:
            raise OpponentError(
                "nothing can be learned from these games: it takes both declared wars and"
                " lasting treaties, in saves at most ten turns apart"
            )
        terms, bias, alarm = _regress(names, examples)
        wars = sum(war.cause == "declared" for game in games for war in game.outbreaks)
        return cls(terms=terms, bias=bias, alarm=alarm, games=len(games), wars=wars)

    @classmethod
    def load(cls, path: StrPath | None = None) -> Self:
        """Read a stored model; by default, the one that ships."""
        document = read_document(SHIPPED if path is None else path, KIND, VERSION)
        try:
            return cls(
                terms=tuple(map(_term, document["terms"])),
                bias=_number(document["bias"]),
                alarm=_number(document["alarm"], 0, 1),
                games=int(_number(document["games"])),
                wars=int(_number(document["wars"])),
            )
        except (KeyError, TypeError, ValueError) as error:
            raise StorageError(f"{path}: is a damaged opponent model: {error}") from error

    def save(self, path: StrPath) -> None:
        """Store the model as JSON."""
        terms = [term._asdict() for term in self.terms]
        write_document(path, KIND, VERSION, attrs.asdict(self, recurse=False) | {"terms": terms})

    def replay(
        self, game: Chronicle, *, adapt: bool = True, remember: bool = True
    ) -> dict[tuple[int, int, int], float]:
        """The risk that each player's `Lookout` would have seen, by (watcher, rival, turn).

        Without `remember`, each turn is judged as a lone save would be.
        """
        watches: dict[int, dict[int, dict[int, Evidence]]] = {}
        for (watcher, rival), history in game._evidence.items():
            for evidence in history:
                now = evidence.history.now
                turn = watches.setdefault(watcher, {}).setdefault(now.turn, {})
                turn[rival] = evidence if remember else Evidence.of(now)
        risks = {}
        for watcher, turns in watches.items():
            odds = Odds(self.terms, self.bias, adapt and remember)
            for number in sorted(turns):
                for rival, risk in odds.risks(number, turns[number]).items():
                    risks[watcher, rival, number] = risk
        return risks


def _examples(game: Chronicle) -> Iterable[tuple[Evidence, bool]]:
    for pair, history in game._evidence.items():
        outcomes = game.outcomes(*pair)
        for evidence in history:
            if (turn := evidence.history.now.turn) in outcomes:
                yield evidence, outcomes[turn]


def _regress(
    names: Sequence[str], examples: Sequence[tuple[Evidence, bool]]
) -> tuple[tuple[Term, ...], float, float]:
    """The terms, the bias and the alarm."""
    try:
        import numpy as np
        from sklearn.linear_model import LogisticRegression
        from sklearn.metrics import roc_curve
    except ImportError as error:
        raise OpponentError("fitting needs: pip install 'freeciv-tms[lab]'") from error

    table = np.array([evidence.variables for evidence, _ in examples], dtype=float)
    wars = np.array([war for _, war in examples])
    known = np.ma.masked_invalid(table[:, [PLACES[name] for name in names]])
    means, spreads = known.mean(axis=0).filled(0), known.std(axis=0).filled(0)
    spreads[spreads < 1e-9] = 1
    cases = ((known - means) / spreads).filled(0)
    fitted = LogisticRegression(C=1 / SHRINKAGE, solver="newton-cholesky").fit(cases, wars)
    false_alarms, hits, risks = roc_curve(wars, fitted.predict_proba(cases)[:, 1])
    alarm = min(1.0, float(risks[np.argmax(hits - false_alarms)]))
    terms = map(Term, names, fitted.coef_[0].tolist(), means.tolist(), spreads.tolist())
    return tuple(terms), float(fitted.intercept_[0]), alarm


def _term(stored: Any) -> Term:
    if stored["sign"] not in PLACES:
        raise ValueError(f"there is no sign called {stored['sign']!r}")
    weight, mean = _number(stored["weight"]), _number(stored["mean"])
    return Term(stored["sign"], weight, mean, _number(stored["spread"], 1e-9))


def _number(value: Any, low: float = -1e9, high: float = 1e9) -> float:
    if not (isinstance(value, int | float) and low <= value <= high):
        raise ValueError(f"{value!r} is not a number from {low:g} to {high:g}")
    return float(value)
