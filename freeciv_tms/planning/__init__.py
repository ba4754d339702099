"""Hierarchical task networks over a knowledge base: a planner after SHOP, and an executor."""

from freeciv_tms.planning._contexts import State
from freeciv_tms.planning._domain import Domain
from freeciv_tms.planning._executor import Executor, Intention
from freeciv_tms.planning._steps import DoCallback, DoPlan, PlanningError, Provided, Step, Watch

__all__ = [
    "DoCallback",
    "DoPlan",
    "Domain",
    "Executor",
    "Intention",
    "PlanningError",
    "Provided",
    "State",
    "Step",
    "Watch",
]
