"""The turn loop that plays."""

from freeciv_tms.agent._agent import Agent, Decision
from freeciv_tms.agent._decider import by_need
from freeciv_tms.agent._style import PACKS, Style

__all__ = ["PACKS", "Agent", "Decision", "Style", "by_need"]
