"""The bonuses and losses that stand between what citizens gather and what the city makes."""

from functools import lru_cache

from freeciv_tms.economy._effects import Sums
from freeciv_tms.economy._ledger import Account
from freeciv_tms.economy._outputs import TRADE, Outputs, percent

_NO_LOSS = (0, 1)


def small_town_loss(size: int, *limits: int) -> tuple[int, int]:
    """The fraction of trade that is lost between the server's two size limits."""
    none, full = sorted(limits)
    if size <= none:
        return 1, 1
    return _NO_LOSS if size >= full else (full - size, full - none)


@lru_cache(maxsize=1 << 12)
def accounts(
    effects: Sums, distance: int | None, map_side: int, size_loss: tuple[int, int], usage: Outputs
) -> tuple[Account, ...]:
    """An account for each output. `distance` is to a centre of government, if there is one."""

    def loss(level: int, by_distance: int, by_relative_distance: int) -> int | None:
        if by_distance <= 0 and by_relative_distance <= 0:
            return level
        if distance is None:
            return None
        # Relative distance is measured as if the map's longer side were 50 tiles.
        relative = max(0, by_relative_distance) * 50 * distance // 100 // map_side
        return level + percent(distance, by_distance) + relative

    def account(output: int) -> Account:
        first, second = effects("Output_Bonus", output), effects("Output_Bonus_2", output)
        spoilage = loss(
            effects("Surplus_Waste_Pct", output),
            0,
            effects("Surplus_Waste_Pct_By_Rel_Distance", output),
        )
        return Account(
            bonus=max(0, (100 + first) * (100 + second) // 100),
            # The 3.2 server honours an absolute bonus only when it is negative.
            levy=max(0, -effects("Output_Bonus_Absolute", output)),
            size_loss=size_loss if output == TRADE else _NO_LOSS,
            waste_level=loss(
                effects("Output_Waste", output),
                effects("Output_Waste_By_Distance", output),
                effects("Output_Waste_By_Rel_Distance", output),
            ),
            waste_relief=effects("Output_Waste_Pct", output),
            usage=usage[output],
            spoilage=100 if spoilage is None else min(max(spoilage, 0), 100),
        )

    return tuple(map(account, range(len(usage))))
