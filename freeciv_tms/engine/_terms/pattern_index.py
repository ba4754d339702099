"""Finds, among many patterns, those that overlap a row or another pattern.

It is a trie over the parts of the patterns, read from left to right. A term is one edge for its
class and length, followed by those of its fields.
"""

from typing import Any, Generic, TypeVar

from freeciv_tms.engine._terms.patterns import Pattern, Var

T = TypeVar("T")
_OPEN = Var()
"""The edge of any variable."""


class PatternIndex(Generic[T]):
    """Entries by pattern. As in `overlap`, each variable stands for anything."""

    def __init__(self) -> None:
        self._root: dict[Any, Any] = {}

    def add(self, pattern: Pattern, entry: T) -> None:
        node = self._root
        for edge in outline(pattern):
            node = node.setdefault(edge, {})
        node[entry] = None

    def remove(self, pattern: Pattern, entry: T) -> None:
        edges = [*outline(pattern), entry]
        nodes = [self._root]
        for edge in edges[:-1]:
            nodes.append(nodes[-1].get(edge, {}))
        for node, edge in zip(reversed(nodes), reversed(edges), strict=True):
            node.pop(edge, None)
            if node:
                break

    def overlapping(self, pattern: Pattern) -> list[T]:
        """The entries, once for each of their patterns that overlaps this one."""
        found: list[T] = []
        # Each node with the parts that are yet to be read, as a linked list.
        agenda: list[tuple[Any, Any]] = [(self._root, (pattern, None))]
        for node, unread in agenda:
            if unread is None:
                found += node
                continue
            part, rest = unread
            if type(part) is Var:
                for edge, below in node.items():
                    more = rest
                    for _ in range(edge[1] - 1 if type(edge) is tuple else 0):
                        more = _OPEN, more
                    agenda.append((below, more))
                continue
            if below := node.get(_OPEN):
                agenda.append((below, rest))
            if type(part) is not tuple:
                if below := node.get(part):
                    agenda.append((below, rest))
            elif below := node.get((part[0], len(part))):
                for field in part[:0:-1]:
                    rest = field, rest
                agenda.append((below, rest))
        return found


def outline(pattern: Pattern) -> list[Any]:
    """The pattern's edges. They are equal for patterns that differ only in their variables."""
    edges: list[Any] = [(pattern[0], len(pattern))]
    for part in pattern[1:]:
        if type(part) is tuple:
            edges += outline(part)
        else:
            edges.append(_OPEN if type(part) is Var else part)
    return edges
