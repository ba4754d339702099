"""MAC/FAC retrieval (Forbus, Gentner and Law 1995): many are called, but few are chosen.

The first stage compares counts of functors, which is cheap and blind to structure. Only the few
that it calls are matched in full.
"""

import heapq
from collections.abc import Mapping
from typing import TypeVar

from freeciv_tms.learning._analogy.descriptions import AnalogyError, Description, content_overlap
from freeciv_tms.learning._analogy.sme import Analogy, match

Key = TypeVar("Key")


def retrieve(
    probe: Description, memory: Mapping[Key, Description], *, limit: int = 3
) -> list[tuple[Key, Analogy]]:
    """What the probe brings to mind: keys of `memory`, each with its analogy to the probe.

    The `limit` descriptions nearest in content are matched, and come back best match first.
    """
    if limit < 1:
        raise AnalogyError(f"the limit must be at least 1, not {limit}")
    if not isinstance(memory, Mapping):
        raise AnalogyError("the memory maps keys to descriptions; give dict(enumerate(a_list))")
    called = heapq.nlargest(limit, memory, key=lambda key: content_overlap(probe, memory[key]))
    chosen = [(key, analogy) for key in called for analogy in match(memory[key], probe, limit=1)]
    return sorted(chosen, key=lambda reminding: -reminding[1].score)
