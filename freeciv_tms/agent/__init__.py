"""The advisor's plans, carried out on a real server."""

from freeciv_tms.advisor import by_need
from freeciv_tms.agent._agent import Agent, Decision
from freeciv_tms.agent._style import PACKS, Style

__all__ = ["PACKS", "Agent", "Decision", "Style", "by_need"]
