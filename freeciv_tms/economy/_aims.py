"""What a player wants of a city, as one number to maximise.

Aims come in tiers, and no amount of a lower tier makes up for a higher one: order, then upkeep of
food and shields, then the minimum surpluses, then the desires. Within the middle two, nearer is
better by Euclidean distance, as in Houk (2004). Merit is an integer, so ties are exact, and it
never falls when a surplus rises, which is what makes pruning by dominance safe.
"""

import math
from collections.abc import Hashable, Mapping
from functools import lru_cache
from typing import Literal, NamedTuple

import attrs

from freeciv_tms.economy._errors import EconomyError
from freeciv_tms.economy._outputs import Outputs

POINT = 1000  # merit for one unit of an output of weight 1
LIKING_CEILING = 1 << 80  # no liking comes near it, whatever the weights
_MINIMUM_TIER = 1 << 96
_UPKEEP_TIER = 1 << 128
SOLVENT = -_UPKEEP_TIER // 2  # any merit above it pays the upkeep, and none below
DISORDER = 1 << 160


class Merit(NamedTuple):
    """The merit of a surplus of one output."""

    weight: int  # in thousandths
    minimum: int | None
    is_upkeep: bool
    desire: int | None  # in thousandths; None for a weighted sum

    def __call__(self, surplus: int) -> int:
        merit = self.liking(surplus)
        if self.is_upkeep and surplus < 0:
            merit -= _UPKEEP_TIER * surplus**2
        if self.minimum is not None and surplus < self.minimum:
            merit -= _MINIMUM_TIER * (self.minimum - surplus) ** 2
        return merit

    def liking(self, surplus: int) -> int:
        """The lowest tier alone."""
        if self.desire is None:
            return self.weight * surplus
        # Unlike the paper, exceeding a desire is not held against an arrangement.
        return -(max(0, self.desire - POINT * surplus) ** 2)

    def shortfall(self, surplus: int) -> int:
        lacking = -surplus if self.is_upkeep and surplus < 0 else 0
        return lacking if self.minimum is None else max(lacking, self.minimum - surplus)


def _by_output(amounts: Outputs | Mapping[str, float]) -> Mapping[str, float]:
    if isinstance(amounts, Outputs):
        amounts = {name: amount for name, amount in amounts._asdict().items() if amount}
    for name, amount in amounts.items():
        if name not in Outputs._fields:
            raise EconomyError(
                f"{name!r} is not an output; choose from {', '.join(Outputs._fields)}"
            )
        if not isinstance(amount, int | float) or not abs(amount) <= 10_000:
            raise EconomyError(f"the aim for {name} must be a number up to 10000, not {amount!r}")
    return dict(amounts)


@attrs.frozen(kw_only=True)
class Aims:
    """What is wanted of a city once it keeps order and pays its upkeep in food and shields.

    `weights` and `minimum` map outputs to numbers; of an `Outputs`, the zeros are left out. Each
    minimum surplus is met first, if it can be. Then the measure "sum" maximises the weighted sum
    of the surpluses, and "distance" comes as near as it can to a desire for each output: the
    minimum, and the output's weight for every citizen not needed to gather the minimum of food.

    `celebration` is what it is worth, on the scale of the weighted sum, that the city is happy
    enough to celebrate and has food to spare. Unless `specialists`, a citizen leaves the land only
    for the sake of order, or when no tile is left.
    """

    weights: Mapping[str, float] = attrs.field(
        default={"food": 3, "shield": 2, "gold": 1.5, "science": 2},
        converter=_by_output,
        hash=False,
    )
    minimum: Mapping[str, float] = attrs.field(default=Outputs(), converter=_by_output, hash=False)
    measure: Literal["sum", "distance"] = "sum"
    celebration: float = 0
    specialists: bool = True

    def __attrs_post_init__(self) -> None:
        if self.measure not in ("sum", "distance"):
            raise EconomyError(f"the measure is 'sum' or 'distance', not {self.measure!r}")
        if not 0 <= self.celebration <= 1_000_000:
            raise EconomyError(f"a celebration is worth 0 to 1000000, not {self.celebration!r}")
        for name, weight in self.weights.items():
            if weight < 0:
                raise EconomyError(f"the weight of {name} cannot be negative, as {weight} is")


class Wishes(NamedTuple):
    """Aims as whole numbers: each output's merit, a celebration's, and a specialist's demerit."""

    outputs: tuple[Merit, ...]
    celebration: int
    specialist: int


def wishes(aims: Aims, spare_citizens: int, *, can_celebrate: bool) -> Wishes:
    return _wishes(aims, tuple(aims.weights.values()), spare_citizens, can_celebrate)


@lru_cache(maxsize=1 << 9)
def _wishes(aims: Aims, weights: Hashable, spare_citizens: int, can_celebrate: bool) -> Wishes:
    """The `weights` tell apart in the cache the aims that hash alike."""
    found = []
    for name in Outputs._fields:
        weight = round(POINT * aims.weights.get(name, 0))
        minimum = math.ceil(aims.minimum[name]) if name in aims.minimum else None
        desire = POINT * (minimum or 0) + weight * spare_citizens
        by_distance = aims.measure == "distance"
        found.append(
            Merit(weight, minimum, name in ("food", "shield"), desire if by_distance else None)
        )
    celebration = round(POINT * aims.celebration) if can_celebrate else 0
    return Wishes(tuple(found), celebration, 0 if aims.specialists else _MINIMUM_TIER)
