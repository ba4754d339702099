"""The qualitative map, exploration, paths and city sites."""

from freeciv_tms.terrain._blobs import Blob
from freeciv_tms.terrain._exploration import Explorers, Exploring
from freeciv_tms.terrain._ground import Ground
from freeciv_tms.terrain._map import QualitativeMap
from freeciv_tms.terrain._paths import Traveller
from freeciv_tms.terrain._scorers import GrowthScorer, PackScorer, PaperScorer, site_facts
from freeciv_tms.terrain._settling import Settler, Settling, Site, Sites
from freeciv_tms.terrain._survey import Survey

__all__ = [
    "Blob", "Explorers", "Exploring", "Ground", "GrowthScorer", "PackScorer", "PaperScorer",
    "QualitativeMap", "Settler", "Settling", "Site", "Sites", "Survey", "Traveller", "site_facts",
]  # fmt: skip
