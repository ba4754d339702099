"""From a game to facts, proposals and decisions."""

from freeciv_tms.advisor._advisor import Advisor
from freeciv_tms.advisor._brief import brief
from freeciv_tms.advisor._decider import Decider, best_together
from freeciv_tms.advisor._errors import AdviceError
from freeciv_tms.advisor._government import GovernmentObserver
from freeciv_tms.advisor._observers import Observer, standard_observers
from freeciv_tms.advisor._proposals import Proposal, Proposals
from freeciv_tms.advisor._terrain import TerrainObserver
from freeciv_tms.advisor._view import city_names
from freeciv_tms.advisor._what_if import WhatIf

__all__ = [
    "AdviceError",
    "Advisor",
    "Decider",
    "GovernmentObserver",
    "Observer",
    "Proposal",
    "Proposals",
    "TerrainObserver",
    "WhatIf",
    "best_together",
    "brief",
    "city_names",
    "standard_observers",
]
