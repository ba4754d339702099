"""A custom decision-maker: nothing that costs gold, and otherwise as the default would choose.

freeciv-tms advise --decider examples/thrifty_decider.py
"""

from collections.abc import Sequence

from freeciv_tms import Advisor, Proposal, load_game
from freeciv_tms.advisor import best_together
from freeciv_tms.engine import KnowledgeBase


def decide(proposals: Sequence[Proposal], kb: KnowledgeBase) -> Sequence[Proposal]:
    free = [p for p in proposals if p.urgent or p.costs.keys().isdisjoint({"gold", "price"})]
    return best_together(free, kb)


if __name__ == "__main__":
    print(Advisor(load_game()).decide(decide))
