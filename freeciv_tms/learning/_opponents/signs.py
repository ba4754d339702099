"""The variables of the opponent model: signs of war, each read from a history and put in words.

A sign that cannot be read, for want of contact or of earlier turns, is None and says nothing.
Stored models name their signs, so a sign's name and meaning must never change.
"""

from collections.abc import Callable
from math import copysign, log1p
from typing import Literal, NamedTuple

from freeciv_tms.learning._opponents.rival_history import RivalHistory
from freeciv_tms.learning._opponents.sightings import Sighting

Group = Literal["strength", "attitude", "treaty", "third parties", "borders"]


class Sign(NamedTuple):
    """`read` gives the figure that goes into `words`, and `curve` makes it the model's variable.

    A sign without words sets the scene for the others, and is never given as a reason.
    """

    name: str
    group: Group
    words: str
    read: Callable[[RivalHistory], float | None]
    curve: Callable[[float], float] = float

    def describe(self, history: RivalHistory) -> str | None:
        if (figure := self.read(history)) is None:
            return None
        n = round(figure)
        lead = f"{abs(n)} {'more' if n > 0 else 'fewer'}" if n else "no more"
        return self.words.format(n, n=n or "no", s="" if abs(n) == 1 else "s", lead=lead)


def _damped(value: float) -> float:
    return copysign(log1p(abs(value)), value)


def _present(count: float) -> float:
    return float(count > 0)


def _within(low: float, high: float) -> Callable[[float], float]:
    return lambda value: max(low, min(high, value))


def _attitude(history: RivalHistory) -> int | None:
    return history.now.attitude


def _change(turns: int) -> Callable[[RivalHistory], float | None]:
    """The attitude's change a turn, since the earliest sighting of those last turns."""

    def read(history: RivalHistory) -> float | None:
        now = history.now
        for then in history.recent:
            if then.turn >= now.turn - turns and None not in (then.attitude, now.attitude):
                return ((now.attitude or 0) - (then.attitude or 0)) / (now.turn - then.turn)
        return None

    return read


def _under(treaty: str) -> Callable[[RivalHistory], float]:
    return lambda history: history.now.relation == treaty


def _truce_left(history: RivalHistory) -> int | None:
    return history.now.turns_left if history.now.relation == "Cease-fire" else None


def _since_war(history: RivalHistory) -> int | None:
    return None if history.last_war is None else history.now.turn - history.last_war


def _third(field: str) -> Callable[[RivalHistory], float | None]:
    return lambda history: history.entanglements and getattr(history.entanglements, field)


def _now(field: str) -> Callable[[RivalHistory], float | None]:
    return lambda history: getattr(history.now, field)


ATTITUDE = "its attitude to us is {:+}"
TREND = "its attitude changes by {:+} a turn"

SIGNS = (
    Sign(
        "city lead",
        "strength",
        "it has {lead} known cities than we have",
        _now("city_lead"),
        _damped,
    ),
    Sign(
        "unit lead",
        "strength",
        "it has {lead} units in sight than we have",
        _now("unit_lead"),
        _damped,
    ),
    Sign(
        "score lead", "strength", "it has {lead} point{s} than we have", _now("score_lead"), _damped
    ),
    # Three pieces, since the danger does not grow evenly as love turns to hate.
    Sign("hatred", "attitude", ATTITUDE, _attitude, _within(-1000, -200)),
    Sign("coolness", "attitude", ATTITUDE, _attitude, _within(-200, 100)),
    Sign("love", "attitude", ATTITUDE, _attitude, _within(100, 1000)),
    Sign("last change", "attitude", TREND, _change(1), _damped),
    Sign("trend", "attitude", TREND, _change(5), _damped),
    Sign("grievance", "treaty", "we have given it an excuse for war", _now("grievance")),
    Sign("cease-fire", "treaty", "", _under("Cease-fire")),
    Sign("armistice", "treaty", "", _under("Armistice")),
    Sign("alliance", "treaty", "", _under("Alliance")),
    Sign("truce left", "treaty", "the cease-fire has {n} turn{s} to run", _truce_left, _damped),
    Sign("since war", "treaty", "we were at war with it {n} turn{s} ago", _since_war, _damped),
    Sign("opening", "treaty", "", _now("turn"), _within(0, 40)),
    Sign("enemies", "third parties", "it has {n} other war{s}", _third("enemies"), _present),
    Sign("allies", "third parties", "it has {n} other alliance{s}", _third("allies"), _present),
    Sign(
        "allies we fight",
        "third parties",
        "we have {n} war{s} with its allies",
        _third("allies_we_fight"),
        _present,
    ),
    Sign(
        "allies in truce",
        "third parties",
        "we have {n} mere cease-fire{s} with its allies",
        _third("allies_in_truce"),
        _present,
    ),
    Sign(
        "common allies",
        "third parties",
        "we have {n} alliance{s} with its allies",
        _third("common_allies"),
        _present,
    ),
    Sign(
        "common enemies",
        "third parties",
        "we have {n} war{s} with its enemies",
        _third("common_enemies"),
        _present,
    ),
    Sign("our wars", "third parties", "we have {n} other war{s}", _now("our_wars"), _damped),
    Sign(
        "our allies", "third parties", "we have {n} other alliance{s}", _now("our_allies"), _damped
    ),
    Sign("distance", "borders", "its nearest city is {n} step{s} away", _now("distance"), _damped),
    Sign(
        "soldiers near",
        "borders",
        "it has {n} soldier{s} near our cities",
        _now("soldiers_near"),
        _damped,
    ),
    Sign(
        "trespassers", "borders", "we have {n} soldier{s} on its land", _now("trespassers"), _damped
    ),
)


class Evidence(NamedTuple):
    """A history and its variables, one for each of SIGNS. A war that is on has no signs."""

    history: RivalHistory
    variables: tuple[float | None, ...]

    @classmethod
    def of(cls, now: Sighting, before: "Evidence | None" = None) -> "Evidence":
        history = RivalHistory.of(now, before.history if before else None)
        if now.relation == "War":
            return cls(history, ())
        seen = (sign.read(history) for sign in SIGNS)
        curved = (x if x is None else sign.curve(x) for sign, x in zip(SIGNS, seen, strict=True))
        return cls(history, tuple(curved))
