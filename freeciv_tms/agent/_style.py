"""What an agent can be set to, and the advisor that follows from it."""

from collections.abc import Collection, Sequence

import attrs

from freeciv_tms import facts, rules
from freeciv_tms.engine import Fact, Pack
from freeciv_tms.terrain import Exploring, GrowthScorer, Settling

PACKS = (
    rules.sites, rules.expansion, rules.growth, rules.army, rules.statecraft,
    rules.government, rules.defence,
)  # fmt: skip
"""The packs that an `Agent` loads unless told otherwise."""

_FORECASTS = {
    facts.BetterArrangement, facts.Gain, facts.KeepsOrder, facts.Loss, facts.TravelTime,
    facts.WonderGain, facts.WorkTime, facts.YieldChange,
}  # fmt: skip
_FORECAST_ACTIONS = (
    facts.Arrange, facts.Build, facts.ChangeTerrain, facts.Clean, facts.Garrison, facts.Improve,
    facts.ImproveAndMove, facts.ImproveTwice, facts.Reassign, facts.SetRates, facts.Train,
)  # fmt: skip
_SURVEY = {
    facts.Adjoins, facts.Blob, facts.BlobEdge, facts.CandidateSite, facts.ChokePoint,
    facts.Frontier, facts.GoodTile, facts.InBlob, facts.InCorridor, facts.OnRiver, facts.RawYield,
    facts.SiteScore, facts.Wall,
}  # fmt: skip

SMALL_POX = Settling(scorer=GrowthScorer(), nearest=1, furthest=5, turn_cost=1.2)
BOLD = Exploring(bold=True)


@attrs.frozen(kw_only=True)
class Style:
    """How an agent plays, beyond its rules. The defaults are those that did best in tuning.

    The paper's ways are `Settling()` and `Exploring()`; with `exploring=None` the server explores.
    `government_search` has the bounded search choose governments and rates, in place of the rules
    of thumb in `rules.statecraft`. `lookout` has the opponent model warn of wars.
    """

    settling: Settling = SMALL_POX
    exploring: Exploring | None = BOLD
    government_search: bool = False
    lookout: bool = True


def forecasts_for(packs: Sequence[Pack]) -> Collection[type[facts.Action]]:
    """The model's forecasts take most of an advisor's time, and the agent's packs need none."""
    return _FORECAST_ACTIONS if _read_by_others(packs) & _FORECASTS else ()


def needs_survey(packs: Sequence[Pack]) -> bool:
    """Whether some pack asks about blobs, the frontier or candidate sites."""
    return bool(_read_by_others(packs) & _SURVEY)


def _read_by_others(packs: Sequence[Pack]) -> set[type[Fact]]:
    others = (pack for pack in packs if pack not in (*PACKS, rules.basics))
    return {type(read) for pack in others for rule in pack.rules for read in rule.reads}
