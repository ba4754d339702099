"""Relations: the believed rows of one class of facts, and hash indexes on them.

Every container is a dict, so nothing that the engine does depends on the hash seed.
"""

import functools
from collections.abc import Callable, Collection, Container, Iterable, Sequence
from operator import itemgetter
from typing import Any

from freeciv_tms.engine._terms.order import in_order, untagged
from freeciv_tms.engine._terms.patterns import Pattern, Var, is_known, match, variables
from freeciv_tms.engine._terms.rows import Row

Shape = tuple[Any, ...]
"""A pattern with KEY where a lookup knows the value and FREE where it does not.

Where it has EQUAL, the key is `untagged`, so that a lookup finds all that Python calls equal.
"""

KEY, FREE, EQUAL = "key", "free", "equal"
Buckets = dict[Any, Any]
Added = dict[Row, int] | Sequence[Row]
"""New rows with their counts, or just the rows if their counts are 0."""


def shape_of(pattern: Pattern, bound: Container[Var], key: list[Pattern]) -> Shape:
    """How a pattern is looked up, given the bound variables. Appends the known parts to `key`."""
    shape = [pattern[0]]
    for part in pattern[1:]:
        if is_known(part, bound):
            key.append(part)
            shape.append(KEY)
        else:
            shape.append(FREE if type(part) is Var else shape_of(part, bound, key))
    return tuple(shape)


class Index:
    """The rows of one shape, by key. A key of one part is bare.

    No bucket is ever empty. One starts as a tuple, which is a quarter the size of a dict.
    """

    __slots__ = ("buckets", "keyed")

    def __init__(self, shape: Shape) -> None:
        self.buckets: Buckets = {}
        self.keyed = keyer(shape)

    def add(self, rows: Collection[Row]) -> None:
        buckets = self.buckets
        for key, row in self.keyed(rows):
            bucket = buckets.get(key)
            if bucket is None:
                buckets[key] = (row,)
            elif type(bucket) is dict:
                bucket[row] = None
            else:
                buckets[key] = {bucket[0]: None, row: None}

    def remove(self, rows: Collection[Row]) -> None:
        buckets = self.buckets
        for key, row in self.keyed(rows):
            bucket = buckets[key]
            if len(bucket) == 1:
                del buckets[key]
            else:
                del bucket[row]


@functools.lru_cache(maxsize=1024)
def keyer(shape: Shape) -> Callable[[Collection[Row]], Iterable[tuple[Any, Row]]]:
    """A function that pairs the rows of this shape with their keys, and skips the others."""
    guards: list[str] = []
    parts: list[str] = []
    tags: dict[str, Any] = {"untagged": untagged}

    def visit(shape: Shape, path: str) -> None:
        for position, part in enumerate(shape[1:], 1):
            place = f"{path}[{position}]"
            if part == KEY:
                parts.append(place)
            elif part == EQUAL:
                parts.append(f"untagged({place})")
            elif part != FREE:
                tags[tag := f"tag{len(tags)}"] = part[0]
                guards.append(f"type({place}) is tuple and {place}[0] is {tag}")
                if part[0] is tuple:
                    guards.append(f"len({place}) == {len(part)}")
                visit(part, place)

    visit(shape, "row")
    if parts and not guards and EQUAL not in shape:
        key = itemgetter(*(position for position, part in enumerate(shape) if part == KEY))
        return lambda rows: zip(map(key, rows), rows, strict=True)
    tests = "".join(f" if {guard}" for guard in guards)
    source = f"lambda rows: [(({', '.join(parts)}), row) for row in rows{tests}]"
    return eval(source, tags)  # type: ignore[no-any-return]


class Relation:
    """`rows` maps each believed row to the number of its statements and non-recursive matches.

    A row whose count is 0 is believed on the strength of a recursive rule or a clause.
    """

    __slots__ = ("indexes", "rows", "scans")

    def __init__(self) -> None:
        self.rows: dict[Row, int] = {}
        self.indexes: dict[Shape, Index] = {}
        self.scans: dict[Shape, int] = {}

    def index(self, shape: Shape) -> Buckets:
        """The buckets for lookups of this shape, built on first use and kept up from then on."""
        if shape not in self.indexes:
            index = Index(shape)
            index.add(self.rows)
            self.indexes[shape] = index
        return self.indexes[shape].buckets

    def change(self, removed: Collection[Row], added: Added) -> None:
        """The removed rows may already have left `rows`, all of them, to save a second lookup."""
        rows = self.rows
        for row in removed:
            if rows.pop(row, None) is None:
                break
        if isinstance(added, dict):
            rows.update(added)
        else:
            for row in added:
                rows[row] = 0
        for index in self.indexes.values():
            if removed:
                index.remove(removed)
            if added:
                index.add(added)

    def seeds(self, pattern: Pattern) -> Collection[Row]:
        """The rows that fit, and maybe others: an index is made only if many rules ask alike."""
        if len(self.rows) < 64:
            return self.rows
        shape = shape_of(pattern, (), [])
        self.scans[shape] = scans = self.scans.get(shape, 0) + 1
        return self.find(pattern) if scans > 16 or shape in self.indexes else self.rows

    def find(self, pattern: Pattern) -> Collection[Row]:
        """The believed rows that fit the pattern."""
        key: list[Pattern] = []
        shape = shape_of(pattern, (), key)
        free = variables(pattern)
        if not free:
            return [pattern] if pattern in self.rows else []
        found: Collection[Row] = self.rows
        if not is_scan(shape):
            found = self.index(shape).get(key[0] if len(key) == 1 else tuple(key), ())
        if len(set(free)) < len(free):
            return [row for row in found if match(pattern, row, {})]
        return found


class Projection:
    """The rows that fit a pattern, told apart only by its `used` variables.

    A rule matches once for each class of rows that are alike in this way, however many they are.
    """

    def __init__(self, relation: Relation, pattern: Pattern, used: Container[Var]) -> None:
        self._relation = relation
        self._shape = shape_of(pattern, used, [])
        self._keyed = keyer(self._shape)

    def may_have_twins(self) -> bool:
        """False if it is known that no two rows are alike, which is the usual case."""
        relation = self._relation
        if is_scan(self._shape) or (
            len(relation.rows) > 256 and self._shape not in relation.indexes
        ):
            return True
        return len(relation.index(self._shape)) < len(relation.rows)

    def distinct(self, rows: Collection[Row]) -> Collection[Row]:
        """One of each class of rows."""
        if rows is self._relation.rows and (index := self._relation.indexes.get(self._shape)):
            return [next(iter(bucket)) for bucket in index.buckets.values()]
        return dict(self._keyed(rows)).values()

    def least(self, rows: Collection[Row]) -> Collection[Row]:
        """Like `distinct`, but which row is taken does not depend on which was told first."""
        return self.distinct(in_order(rows)[::-1] if len(rows) < 1000 else rows)

    def net(self, removed: Collection[Row], added: Collection[Row]) -> tuple[list[Row], list[Row]]:
        """After a change, a row of each class that it has emptied, and of each that it began."""
        buckets = (
            {(): self._relation.rows} if is_scan(self._shape) else self._relation.index(self._shape)
        )
        gone = dict(self._keyed(removed)) if removed else {}
        come: dict[Any, list[Row]] = {}
        for key, row in self._keyed(added) if added else ():
            if key not in gone:
                come.setdefault(key, []).append(row)
        return (
            [row for key, row in gone.items() if not buckets.get(key)],
            [rows[0] for key, rows in come.items() if len(rows) == len(buckets[key])],
        )


def is_scan(shape: Shape) -> bool:
    return all(part == FREE for part in shape[1:])


class Relations(dict[type, Relation]):
    """The relation of each class, made when it is first asked for."""

    def __missing__(self, cls: type) -> Relation:
        self[cls] = relation = Relation()
        return relation

    def believes(self, row: Row) -> bool:
        return row in self[row[0]].rows
