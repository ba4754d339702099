"""From a game to facts, proposals and decisions."""

from freeciv_tms.advisor._advisor import Advisor
from freeciv_tms.advisor._checklist import ChecklistItem
from freeciv_tms.advisor._decide.brief import brief
from freeciv_tms.advisor._decide.decider import Decider, best_together, by_need
from freeciv_tms.advisor._decide.proposals import Proposal, Proposals
from freeciv_tms.advisor._errors import AdviceError, AdviceWarning, PluginError
from freeciv_tms.advisor._loading import load_decider, load_plugin
from freeciv_tms.advisor._observe.government import GovernmentObserver
from freeciv_tms.advisor._observe.observers import Observer, standard_observers
from freeciv_tms.advisor._observe.terrain import TerrainObserver
from freeciv_tms.advisor._observe.view import city_names
from freeciv_tms.advisor._plugins import Plugin
from freeciv_tms.advisor._what_if import WhatIf

__all__ = [
    "AdviceError",
    "AdviceWarning",
    "Advisor",
    "ChecklistItem",
    "Decider",
    "GovernmentObserver",
    "Observer",
    "Plugin",
    "PluginError",
    "Proposal",
    "Proposals",
    "TerrainObserver",
    "WhatIf",
    "best_together",
    "brief",
    "by_need",
    "city_names",
    "load_decider",
    "load_plugin",
    "standard_observers",
]
