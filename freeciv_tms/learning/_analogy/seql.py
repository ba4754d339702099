"""SEQL (Kuehne, Forbus, Gentner and Quinn 2000): generalising examples as they come.

An example joins the first generalisation that it is similar enough to, or else founds its own.
A generalisation keeps just the statements that all its examples share, in its first one's terms.
"""

from collections.abc import Mapping
from typing import Generic, TypeVar

import attrs

from freeciv_tms.learning._analogy.descriptions import AnalogyError, Description
from freeciv_tms.learning._analogy.sme import match, self_score

Key = TypeVar("Key")


@attrs.frozen
class Generalisation(Generic[Key]):
    """What some examples have in common, and their keys. One example alone is still an exemplar."""

    description: Description
    examples: tuple[Key, ...]


def generalise(
    examples: Mapping[Key, Description], *, threshold: float = 0.7
) -> list[Generalisation[Key]]:
    """Sort the examples, in their order, into generalisations: those of most examples first.

    An example is assimilated if its match keeps `threshold` of the generalisation's own score.
    """
    if not 0 < threshold <= 1:
        raise AnalogyError(f"the threshold must be above 0 and at most 1, not {threshold}")
    pool: list[Generalisation[Key]] = []
    for key, example in examples.items():
        for index, known in enumerate(pool):
            if shared := overlap(known.description, example, threshold):
                pool[index] = Generalisation(shared, (*known.examples, key))
                break
        else:
            pool.append(Generalisation(example, (key,)))
        pool.sort(key=lambda each: -len(each.examples))
    return pool


def overlap(known: Description, example: Description, threshold: float) -> Description | None:
    """The part of `known` that the example shares, if that is enough of it."""
    for analogy in match(known, example, limit=1):
        if analogy.score >= threshold * self_score(known):
            return known._restated(each for each in known if each in analogy.expressions)
    return None
