"""What each aggregate makes of its values: at one go, or kept up as values come and go.

The two ways give the very same result, which never depends on the order of the values. Sums are
therefore exact, and rounded once.
"""

import decimal
import math
from bisect import bisect_left
from collections.abc import Callable, Iterable
from datetime import timedelta
from decimal import Decimal
from fractions import Fraction
from typing import Any

from freeciv_tms.engine._terms.order import in_order, sort_key, untagged
from freeciv_tms.engine._terms.rows import decode, encode
from freeciv_tms.engine._terms.scalars import EXACT

NOTHING = object()
"""The value of an aggregate that has none."""

WORTH_KEEPING = 32
"""A group is kept up, and not folded afresh, once a fold has had to try this many candidates."""

_FLOAT_BITS = 1074
"""Every float is a whole multiple of 2 to the minus this."""

_WHOLE, _PLAIN = {int}, {int, float}
_DIVISION = decimal.Context(prec=28, rounding=decimal.ROUND_HALF_EVEN, traps=[])


class Group:
    """The values of one group of matches. This base class only counts them."""

    def __init__(self, values: list[Any]) -> None:
        self.size = len(values)

    def change(self, value: Any, by: int) -> None:
        """Put a value in, `by` 1, or take it out, `by` -1."""
        self.size += by

    def result(self) -> Any:
        return self.size


class _Total(Group):
    """A sum for each type of value, and how many values of that type there are."""

    def __init__(self, values: list[Any]) -> None:
        whole = [value for value in values if type(value) is int]
        self.size = len(whole)
        self._sums: dict[Any, Any] = {int: sum(whole), float: 0, Decimal: 0, Fraction: 0}
        self._sums[timedelta] = timedelta()
        self._counts = dict.fromkeys([*self._sums, math.inf, -math.inf], 0) | {int: len(whole)}
        for value in values if len(whole) < len(values) else ():
            if type(value) is not int:
                self.change(value, 1)

    def change(self, value: Any, by: int) -> None:
        number = value
        if type(value) is tuple and issubclass(value[0], int | float | Decimal | Fraction):
            number = value[1]  # Booleans count as 0 and 1.
        kind: Any = type(number)
        sums = self._sums
        if kind not in sums:
            raise TypeError(f"{decode(value)!r} cannot be added up")
        if kind is not int and abs(number) == math.inf:
            kind = float(number)
        elif kind is float:
            numerator, denominator = number.as_integer_ratio()
            sums[float] += by * numerator << (_FLOAT_BITS + 1 - denominator.bit_length())
        elif kind is Decimal:
            sums[Decimal] = EXACT.fma(number, by, sums[Decimal])
        else:
            sums[kind] += by * number
        self._counts[kind] += by
        self.size += by

    def result(self) -> Any:
        return encode(self._sum())

    def _sum(self) -> Any:
        sums, counts = self._sums, self._counts
        if counts[int] == self.size:
            return sums[int]
        if counts[timedelta]:
            if counts[timedelta] < self.size:
                raise TypeError("a timedelta and a number cannot be added up")
            return sums[timedelta]
        if counts[math.inf] or counts[-math.inf]:
            return sum(end for end in (math.inf, -math.inf) if counts[end])
        if counts[Decimal]:
            if counts[float] or counts[Fraction]:
                raise TypeError("a Decimal cannot be added to a float or a Fraction")
            return EXACT.add(sums[Decimal], sums[int])
        exact = sums[int] + sums[Fraction] if counts[Fraction] else sums[int]
        if counts[float]:
            return float((sums[float] + exact * (1 << _FLOAT_BITS)) / (1 << _FLOAT_BITS))
        return exact


class _Mean(_Total):
    def result(self) -> Any:
        if not self.size:
            return NOTHING
        total = self._sum()
        return encode(
            _DIVISION.divide(total, self.size) if type(total) is Decimal else total / self.size
        )


class _Collect(Group):
    """The values, sorted."""

    def __init__(self, values: list[Any]) -> None:
        self.size = len(values)
        self._sorted = in_order(values)

    def _place(self, value: Any) -> int:
        try:
            return bisect_left(self._sorted, value)
        except TypeError:
            return bisect_left(self._sorted, sort_key(value), key=sort_key)

    def change(self, value: Any, by: int) -> None:
        self.size += by
        if by > 0:
            self._sorted.insert(self._place(value), value)
        else:
            del self._sorted[self._sorted.index(value, self._place(value))]

    def result(self) -> Any:
        return tuple, *self._sorted


class _Least(_Collect):
    def result(self) -> Any:
        return self._sorted[0] if self.size else NOTHING


class _Greatest(_Collect):
    def result(self) -> Any:
        return self._sorted[-1] if self.size else NOTHING


class _Best(_Collect):
    """It is given `(tuple, value, key)`, and sorts `(key, value)`. Equal keys of any type tie."""

    def __init__(self, values: list[Any]) -> None:
        super().__init__([(untagged(key), value) for _, value, key in values])

    def change(self, value: Any, by: int) -> None:
        super().change((untagged(value[2]), value[1]), by)

    def result(self) -> Any:
        return self._sorted[self._place(self._sorted[-1][:1])][1] if self.size else NOTHING


GROUPS: dict[str, type[Group]] = {
    "count": Group,
    "total": _Total,
    "mean": _Mean,
    "collect": _Collect,
    "least": _Least,
    "greatest": _Greatest,
    "best": _Best,
}


def folder(kind: str) -> Callable[[list[Any]], Any]:
    """A function from all the values to the result."""
    group = GROUPS[kind]
    return {"count": len, "total": _total}.get(kind, lambda values: group(values).result())


def _total(values: list[Any]) -> Any:
    kinds = set(map(type, values))
    if kinds <= _WHOLE:
        return sum(values)
    if kinds <= _PLAIN and max(map(abs, values)) < 2**53:
        return encode(math.fsum(values))
    return _Total(values).result()


def members(values: Iterable[Any]) -> list[Any]:
    """What `one_of` ranges over."""
    return in_order(set(map(encode, values)))
