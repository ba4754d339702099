"""What a tile gives to a city."""

from functools import lru_cache
from typing import NamedTuple

from freeciv_tms.economy._effects import NationEffects, Sums, Term
from freeciv_tms.economy._outputs import FOOD, GOLD, SHIELD, Outputs, percent
from freeciv_tms.game import Ruleset, Tile


class Ground(NamedTuple):
    yields: Outputs
    workable: bool
    bits: int  # the requirements about tiles that it meets


@lru_cache(maxsize=1024)
def survey(effects: NationEffects, bits: int, celebrating: bool) -> "Survey":
    """Nations that differ only in what has no bearing on tiles share a survey."""
    return _shared_survey(effects.ruleset, effects.tile_terms, bits, celebrating)


class Survey:
    """The tiles that have been priced for cities under the same effects."""

    def __init__(
        self, ruleset: Ruleset, terms: tuple[Term, ...], bits: int, celebrating: bool
    ) -> None:
        self._ruleset, self._terms, self._bits = ruleset, terms, bits
        self._celebrating = celebrating
        # By terrain, extras, whether it is the centre, and the bits of its surroundings.
        self.known: dict[tuple[str, frozenset[str], bool, int], Ground] = {}

    def price(self, tile: Tile, tile_bits: int, *, centre: bool) -> Ground:
        effects = Sums(self._terms, self._bits | tile_bits)
        natural = [*self._natural(tile, effects), 0, 0, 0]
        amounts = [self._adjusted(amount, output, effects) for output, amount in enumerate(natural)]
        if centre:
            rules = self._ruleset.parameters
            least = Outputs(
                rules.min_city_center_food,
                rules.min_city_center_shield,
                rules.min_city_center_trade,
            )
            amounts = list(map(max, amounts, least))
        return Ground(Outputs(*amounts), effects("Tile_Workable") > 0, tile_bits)

    def _natural(self, tile: Tile, effects: Sums) -> list[int]:
        """Food, shields and trade from the terrain and from what lies on it."""
        terrain = self._ruleset.terrains[tile.terrain]
        extras = [self._ruleset.extras[name] for name in tile.extras]
        # A resource stays on the map when its terrain changes, but no longer yields.
        resources = [extra.yields for extra in extras if extra.name in terrain.resources]
        roads = [extra.road for extra in extras if extra.road]
        amounts = [sum(column) for column in zip(terrain.yields, *resources, strict=True)]
        amounts[FOOD] += percent(terrain.irrigation_food, effects("Irrigation_Pct"))
        amounts[SHIELD] += percent(terrain.mining_shields, effects("Mining_Pct"))
        for output in range(GOLD):
            amounts[output] += sum(road.const[output] for road in roads)
            amounts[output] += percent(sum(r.incr[output] for r in roads), terrain.road_pct[output])
            amounts[output] += percent(amounts[output], sum(r.bonus_pct[output] for r in roads))
        return amounts

    def _adjusted(self, amount: int, output: int, effects: Sums) -> int:
        """The amount after governments, buildings and pollution have had their say."""
        grain = self._ruleset.parameters.output_granularity
        amount += effects("Output_Add_Tile", output)
        if amount > 0:
            if amount >= grain:
                amount += effects("Output_Inc_Tile", output)
                amount += effects("Output_Inc_Tile_Celebrate", output) * self._celebrating
            amount += percent(amount, effects("Output_Per_Tile", output))
            # From 3.2 the ruleset itself says whether celebration lifts the penalty.
            waived = self._celebrating and self._ruleset.version < (3, 2)
            if not waived and 0 < effects("Output_Penalty_Tile", output) < amount:
                amount = max(0, amount - grain)
        return amount - percent(amount, effects("Output_Tile_Punish_Pct", output))


_shared_survey = lru_cache(maxsize=256)(Survey)
