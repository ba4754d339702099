"""A bounded search for the best point of a space whose points are costly to evaluate.

The method is Benedict Adamson's (freeciv-dev, 3 February 2006): keep a table of evaluations with a
hard limit; start from the present choice; go on to the candidate that is hinted and nearest to the
best so far; choose the best entry of the table. Hints order the search and never decide it.
"""

from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import Generic, TypeVar

import attrs

from freeciv_tms.economy._errors import EconomyError

Point = TypeVar("Point", bound=Sequence[Hashable])


@attrs.frozen
class Search(Generic[Point]):
    """A finished search: `wants` is its table, in the order of evaluation."""

    best: Point
    wants: Mapping[Point, float]
    candidates: int

    @property
    def gain(self) -> float:
        """How much more the best point is wanted than the starting one."""
        return self.wants[self.best] - next(iter(self.wants.values()))


def differences(one: Sequence[Hashable], other: Sequence[Hashable]) -> float:
    return sum(mine != theirs for mine, theirs in zip(one, other, strict=True))


def bounded_search(
    space: Iterable[Point],
    want: Callable[[Point], float],
    *,
    start: Point,
    limit: int,
    hints: Collection[Point] = (),
    distance: Callable[[Point, Point], float] = differences,
) -> Search[Point]:
    """Look for the most wanted point of `space`, calling `want` at most `limit` times.

    Points are tuples with an item for each dimension, such as `itertools.product` gives. `start`
    need not be in the space. `distance` counts the dimensions that differ unless another is
    given. Of points wanted equally, `start` wins and then the earliest in `space`, so that with a
    limit that covers the space neither hints nor distance have any bearing on the answer.
    """
    if limit < 1:
        raise EconomyError(f"a search needs a limit of at least 1 evaluation, not {limit}")
    order = {point: rank for rank, point in enumerate(dict.fromkeys([start, *space]))}
    hinted = frozenset(hints)
    wants = {start: want(start)}
    best = start

    def queue() -> list[Point]:
        """The points still to evaluate, the next one last."""
        return sorted(
            (point for point in order if point not in wants),
            key=lambda point: (point not in hinted, distance(point, best), order[point]),
            reverse=True,
        )

    waiting = queue()
    while waiting and len(wants) < limit:
        point = waiting.pop()
        wants[point] = want(point)
        if (wants[point], -order[point]) > (wants[best], -order[best]):
            best = point
            waiting = queue()
    return Search(best, MappingProxyType(wants), len(order))
