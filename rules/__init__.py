"""The built-in packs. They import `engine` and `facts` only, like a user's pack."""

from freeciv_tms.rules._army import pack as army
from freeciv_tms.rules._basics import pack as basics
from freeciv_tms.rules._citizens import pack as citizens
from freeciv_tms.rules._defence import pack as defence
from freeciv_tms.rules._expansion import pack as expansion
from freeciv_tms.rules._government import pack as government
from freeciv_tms.rules._growth import pack as growth
from freeciv_tms.rules._happiness import pack as happiness
from freeciv_tms.rules._production import pack as production
from freeciv_tms.rules._sites import pack as sites
from freeciv_tms.rules._space_race import pack as space_race
from freeciv_tms.rules._statecraft import pack as statecraft
from freeciv_tms.rules._tiles import pack as tiles
from freeciv_tms.rules._unit_upkeep import pack as unit_upkeep
from freeciv_tms.rules._voyages import pack as voyages
from freeciv_tms.rules._wonders import pack as wonders
from freeciv_tms.rules._workers import pack as workers
from freeciv_tms.rules._worklist import pack as worklist

ALL = (
    basics, government, statecraft, citizens, happiness, expansion, sites, growth, worklist,
    wonders, production, tiles, army, defence, unit_upkeep, voyages, space_race,
)  # fmt: skip
"""The packs that an `Advisor` or an `Agent` loads unless told otherwise."""

__all__ = [
    "ALL",
    "army",
    "basics",
    "citizens",
    "defence",
    "expansion",
    "government",
    "growth",
    "happiness",
    "production",
    "sites",
    "space_race",
    "statecraft",
    "tiles",
    "unit_upkeep",
    "voyages",
    "wonders",
    "workers",
    "worklist",
]
