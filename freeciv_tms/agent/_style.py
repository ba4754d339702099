"""What an agent can be set to, beyond its packs and their settings."""

import attrs

from freeciv_tms import rules
from freeciv_tms.advisor import Observer, TerrainObserver, standard_observers
from freeciv_tms.terrain import Exploring, Settling

PACKS = rules.ALL
"""The packs that an `Agent` loads unless told otherwise: the advisor's."""

BOLD = Exploring(bold=True, sweep=True)


@attrs.frozen(kw_only=True)
class Style:
    """How an agent plays, beyond its rules. The defaults are those of an `Advisor`.

    The paper's ways are `Settling()` and `Exploring()`; with `exploring=None` the server explores.
    `government_search` has the bounded search pick the government to research too, as the setting
    `government.search_ahead` does. `lookout` has the opponent model warn of wars.
    """

    settling: Settling = attrs.Factory(lambda: TerrainObserver().settling)
    exploring: Exploring | None = BOLD
    government_search: bool = False
    lookout: bool = True


def observers_for(style: Style) -> tuple[TerrainObserver, list[Observer]]:
    """The observer of the map, and the other standard ones that the style keeps."""
    others = [each for each in standard_observers() if not isinstance(each, TerrainObserver)]
    usual = style.settling == TerrainObserver().settling
    return TerrainObserver(None if usual else style.settling), others if style.lookout else []
