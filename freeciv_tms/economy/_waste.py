"""The bonuses and losses that stand between what citizens gather and what the city makes."""

from functools import lru_cache

from freeciv_tms.economy._effects import Sums
from freeciv_tms.economy._ledger import Account
from freeciv_tms.economy._outputs import TRADE, Outputs, percent

_NO_LOSS = (0, 1)
_EFFECTS = (
    "Output_Bonus", "Output_Bonus_2", "Output_Bonus_Absolute",
    "Output_Waste", "Output_Waste_By_Distance", "Output_Waste_By_Rel_Distance", "Output_Waste_Pct",
    "Surplus_Waste_Pct", "Surplus_Waste_Pct_By_Rel_Distance",
)  # fmt: skip


def small_town_loss(size: int, *limits: int) -> tuple[int, int]:
    """The fraction of trade that is lost between the server's two size limits."""
    none, full = sorted(limits)
    if size <= none:
        return 1, 1
    return _NO_LOSS if size >= full else (full - size, full - none)


@lru_cache(maxsize=1 << 11)
def accounts(
    effects: Sums, distance: int | None, map_side: int, size_loss: tuple[int, int], usage: Outputs
) -> tuple[Account, ...]:
    """An account for each output. `distance` is to a centre of government, if there is one."""
    return tuple(
        [
            _account(sums, distance, map_side, size_loss if output == TRADE else _NO_LOSS, used)
            for output, (sums, used) in enumerate(zip(_sums(effects), usage, strict=True))
        ]
    )


@lru_cache(maxsize=1 << 11)
def _sums(effects: Sums) -> list[tuple[int, ...]]:
    return list(zip(*map(effects.each, _EFFECTS), strict=True))


@lru_cache(maxsize=1 << 12)
def _account(
    sums: tuple[int, ...],
    distance: int | None,
    map_side: int,
    size_loss: tuple[int, int],
    usage: int,
) -> Account:
    def loss(level: int, by_distance: int, by_relative_distance: int) -> int | None:
        if by_distance <= 0 and by_relative_distance <= 0:
            return level
        if distance is None:
            return None
        # Relative distance is measured as if the map's longer side were 50 tiles.
        relative = max(0, by_relative_distance) * 50 * distance // 100 // map_side
        return level + percent(distance, by_distance) + relative

    bonus, bonus_2, absolute, waste, by_distance, by_relative, relief, spoils, spoils_far = sums
    spoilage = loss(spoils, 0, spoils_far)
    return Account(
        bonus=max(0, (100 + bonus) * (100 + bonus_2) // 100),
        levy=max(0, -absolute),  # The 3.2 server honours an absolute bonus only when negative.
        size_loss=size_loss,
        waste_level=loss(waste, by_distance, by_relative),
        waste_relief=relief,
        usage=usage,
        spoilage=100 if spoilage is None else min(max(spoilage, 0), 100),
    )
