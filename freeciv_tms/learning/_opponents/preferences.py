"""The preference-based player model of Rohs (2007), sections 3.2 and 3.3, as published.

A leader's preference for war is a weighted sum of its leads in cities and in units, scaled to run
from 0 to 100. Two limits divide that scale into peace, a grey area and war.
"""

from collections.abc import Sequence
from itertools import product
from math import sqrt
from statistics import fmean, stdev
from typing import Literal, Self

import attrs

from freeciv_tms.learning._opponents.chronicle import OpponentError

Leads = tuple[int, int]  # the leader's cities and units, each less its opponent's

WEIGHTS = tuple(product(range(-100, 101, 10), range(-10, 11)))


@attrs.frozen(kw_only=True)
class PreferenceModel:
    """Rohs's model of one leader: the best of 441 pairs of weights, and its two limits.

    `reach` is the greatest weighted sum in training. The weights are symmetric about zero, so the
    least is its negative.
    """

    city_weight: int
    unit_weight: int
    reach: int
    score: float
    peace_limit: float
    war_limit: float

    @classmethod
    def fit(cls, *, peace: Sequence[Leads], war: Sequence[Leads]) -> Self:
        """Learn from a leader's (city, unit) leads in turns of peace, and of wars it declared."""
        if min(len(peace), len(war)) < 2:
            raise OpponentError("the paper's method needs two turns of peace and two of war")
        # The paper normalises its whole table at once, and not the column of each pair of weights.
        reach = max(100 * abs(cities) + 10 * abs(units) for cities, units in {*peace, *war}) or 1
        at_peace, at_war = _centre(peace), _centre(war)

        def score(weights: tuple[int, int]) -> float:
            # A preference is linear in the leads, so its sum over turns follows from their mean.
            calm = len(peace) * (100 - _preference(weights, reach, at_peace))
            fierce = len(war) * _preference(weights, reach, at_war)
            return (calm + fierce) / (len(peace) + len(war))

        best = max(WEIGHTS, key=score)
        states = [[_preference(best, reach, leads) for leads in state] for state in (peace, war)]
        middle = fmean(map(fmean, states))
        margin = fmean(2 * stdev(state) / sqrt(len(state)) for state in states)
        return cls(
            city_weight=best[0],
            unit_weight=best[1],
            reach=reach,
            score=score(best),
            peace_limit=middle - margin,
            war_limit=middle + margin,
        )

    def preference(self, leads: Leads) -> float:
        """The paper's f. Leads beyond any in training take it outside 0 to 100."""
        return _preference((self.city_weight, self.unit_weight), self.reach, leads)

    def predict(self, leads: Leads) -> Literal["peace", "grey", "war"]:
        """The state that the leader prefers, or "grey" between the limits."""
        preference = self.preference(leads)
        if preference <= self.peace_limit:
            return "peace"
        return "war" if preference >= self.war_limit else "grey"


def _centre(turns: Sequence[Leads]) -> tuple[float, float]:
    return fmean(cities for cities, _ in turns), fmean(units for _, units in turns)


def _preference(weights: tuple[int, int], reach: int, leads: tuple[float, float]) -> float:
    value = weights[0] * leads[0] + weights[1] * leads[1]
    return 100 * (value + reach) / (2 * reach)
