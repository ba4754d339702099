"""The turn loop that plays."""

from freeciv_tms.agent._agent import PACKS, Agent, Decision, Style
from freeciv_tms.agent._decider import by_need

__all__ = ["PACKS", "Agent", "Decision", "Style", "by_need"]
