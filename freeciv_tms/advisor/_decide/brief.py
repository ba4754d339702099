"""Plans in few words, to keep a language model's prompt short."""

from collections.abc import Iterable
from itertools import islice
from typing import Any

from freeciv_tms.advisor._decide.proposals import Proposal


def brief(proposals: Iterable[Proposal], *, limit: int = 10) -> list[dict[str, Any]]:
    """The first proposals as short JSON objects, fit to hand to a language model.

    Each is numbered by its place among `proposals`, so that an answer can name it.
    """
    return [
        {
            "id": number,
            "do": str(each.action),
            "turns": each.turns,
            "effect": each.outcome,
            "why": each.reason,
        }
        for number, each in enumerate(islice(proposals, limit))
    ]
