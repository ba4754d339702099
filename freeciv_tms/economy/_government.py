"""The choice of government and rates, by a bounded search.

The space is every government that can be had, by every legal setting of tax, luxury and science.
Adamson's hints mark what suits an AI's personality. Here the aims are the personality, and the
hints are the regimes that a rule of thumb likes best under them.
"""

from collections.abc import Collection, Mapping
from functools import cache
from typing import Literal

import attrs

from freeciv_tms.economy._aims import Aims
from freeciv_tms.economy._economy import Economy
from freeciv_tms.economy._errors import EconomyError
from freeciv_tms.economy._government_value import AimsOf, Appraiser, Outlook, Regime
from freeciv_tms.economy._placement import DEFAULT_AIMS
from freeciv_tms.economy._search import bounded_search
from freeciv_tms.game import Game

Difficulty = Literal["novice", "easy", "normal", "hard"]

_PERCENT_EVALUATED: Mapping[Difficulty, int] = {"novice": 3, "easy": 6, "normal": 10, "hard": 15}
_LEAST_LIMIT = 2  # the present regime and one more
_REVOLUTION_STEPS = 3  # as far away as moving the rates by 30 points


@attrs.frozen(kw_only=True)
class GovernmentChoice:
    """The outcome of a government search.

    `best` is the most wanted regime that can be had now, and `best_rates` the most wanted one that
    needs no revolution. `prospects` are better than either but wait for a tech, the best first.
    `outlooks` is the search's table in the order of evaluation, out of `candidates` regimes.
    """

    present: Outlook
    best: Outlook
    best_rates: Outlook
    prospects: tuple[Outlook, ...]
    outlooks: tuple[Outlook, ...] = attrs.field(repr=False)
    candidates: int

    @property
    def gain(self) -> float:
        """How much more the best regime is wanted than the present one."""
        return round(self.best.want - self.present.want, 6)


def choose_government(
    economy: Economy,
    aims: Aims | AimsOf = DEFAULT_AIMS,
    *,
    difficulty: Difficulty = "hard",
    limit: int | None = None,
    hints: Collection[Regime] | None = None,
    horizon: int = 30,
    research: Collection[str] = (),
    among: Collection[str] | None = None,
) -> GovernmentChoice:
    """Search for the government and rates under which the cities would best meet the aims.

    `aims` are those of every city, or a function that gives them for a city's model.
    The search evaluates 3, 6, 10 or 15 percent of the space by `difficulty`, or `limit` regimes.
    Where a celebration has a price, a few high rates of luxury are tried as well.
    `hints` replace the built-in ones. A revolution must repay its anarchy within `horizon` turns.
    Governments that wait only for techs named in `research` are tried too, outside the limit.
    Given `among`, just those governments and the present one are, each at least once.
    Rates beyond the government's cap, as Freeciv's AI sets them, count as the nearest legal ones.
    """
    if not isinstance(economy, Economy):
        raise EconomyError(f"give Economy(game), not a {type(economy).__name__}")
    if difficulty not in _PERCENT_EVALUATED:
        levels = ", ".join(_PERCENT_EVALUATED)
        raise EconomyError(f"the difficulty is one of {levels}, not {difficulty!r}")
    if horizon < 1:
        raise EconomyError(f"the horizon must be at least 1 turn, not {horizon}")
    aims_of = (lambda city: aims) if isinstance(aims, Aims) else aims
    game, appraiser = economy.game, Appraiser(economy, aims_of, horizon)
    outlook = cache(appraiser.outlook)
    start = _present_regime(appraiser)
    governments = [
        name for name in _attainable(game) if among is None or name in {*among, start.government}
    ]
    space = [Regime(name, *rates) for name in governments for rates in appraiser.rates(name)]
    if limit is None:
        limit = max(_LEAST_LIMIT, len(space) * _PERCENT_EVALUATED[difficulty] // 100)
    if hints is None:
        hints = _likeliest(appraiser, governments, (limit + 1) // 2)
        festive = [each for name in governments for each in _festive(appraiser, name, start)]
        if festive or among is not None:
            each_one = [_likeliest(appraiser, [name], 1)[0] for name in governments]
            hints = list(dict.fromkeys([*hints, *festive, *each_one]))
            limit = max(limit, len(hints) + 1)
    search = bounded_search(
        space, lambda r: outlook(r).want, start=start, limit=limit, hints=hints, distance=_distance
    )
    table = tuple(map(outlook, search.wants))
    best = outlook(search.best)
    peaceful = [entry for entry in table if entry.regime.government == start.government]
    return GovernmentChoice(
        present=table[0],
        best=best,
        best_rates=best if best in peaceful else max(peaceful, key=lambda entry: entry.want),
        prospects=_prospects(appraiser, research, best.want),
        outlooks=table,
        candidates=search.candidates,
    )


def _present_regime(appraiser: Appraiser) -> Regime:
    player = appraiser.game.player
    actual = Regime(player.government, *player.rates)
    legal = [Regime(player.government, *rates) for rates in appraiser.rates(player.government)]
    return min(legal, key=lambda regime: _distance(regime, actual))


def _attainable(game: Game) -> list[str]:
    """The present government and those that the player could change to, other than anarchy."""
    any_goes = game.effect("Any_Government") > 0
    return [
        name
        for name, government in game.ruleset.governments.items()
        if name != game.ruleset.parameters.during_revolution
        and (any_goes or name == game.player.government or game.meets(government.reqs))
    ]


def _likeliest(appraiser: Appraiser, governments: Collection[str], count: int) -> list[Regime]:
    guesses = {regime: n for name in governments for regime, n in appraiser.guesses(name).items()}
    return sorted(guesses, key=guesses.__getitem__, reverse=True)[:count]


def _festive(appraiser: Appraiser, government: str, present: Regime | None = None) -> list[Regime]:
    """The likeliest regime with most luxury and, for the present government, with a little less."""
    if not appraiser.prices_celebration(government):
        return []
    guesses = appraiser.guesses(government)
    likeliest = {regime.luxury: regime for regime in sorted(guesses, key=guesses.__getitem__)}
    levels = sorted(likeliest, reverse=True)
    tried = levels[:-1:2] if present and present.government == government else levels[:3:2]
    return [likeliest[luxury] for luxury in tried]


def _prospects(appraiser: Appraiser, techs: Collection[str], to_beat: float) -> tuple[Outlook, ...]:
    """Each government that the techs would open, at its likeliest rates, if that is a gain."""
    game = appraiser.game
    at_hand = _attainable(game)
    outlooks = [
        max(
            map(appraiser.outlook, [*_likeliest(appraiser, [name], 1), *_festive(appraiser, name)]),
            key=lambda outlook: outlook.want,
        )
        for name in _attainable(Economy(game).under(techs=techs).game)
        if name not in at_hand
    ]
    better = [outlook for outlook in outlooks if outlook.want > to_beat]
    return tuple(sorted(better, key=lambda outlook: -outlook.want))


def _distance(one: Regime, other: Regime) -> float:
    """In steps that move ten points from one rate to another."""
    moved = sum(abs(mine - theirs) for mine, theirs in zip(one[1:], other[1:], strict=True))
    return moved / 20 + _REVOLUTION_STEPS * (one.government != other.government)
