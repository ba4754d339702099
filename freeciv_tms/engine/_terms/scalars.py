"""Dates, times, exact numbers and the like: the one form that each is stored in, and its JSON.

Values that are equal must be stored alike, or what is read back would depend on what was told
first. So a decimal loses its trailing zeros, and a moment with a time zone is moved to UTC.
"""

import base64
import decimal
from collections.abc import Callable
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple
from uuid import UUID

from freeciv_tms.engine._errors import FactError

EXACT = decimal.Context(decimal.MAX_PREC, Emin=decimal.MIN_EMIN, Emax=decimal.MAX_EMAX, traps=[])
"""Adds decimals without rounding, whatever the caller's own context is."""

_LARGEST_EXPONENT = 10_000


class Scalar(NamedTuple):
    """A kind of value. `stored` gives its form in a row, and `name` is its key in JSON."""

    name: str
    stored: Callable[[Any], Any]
    write: Callable[[Any], Any]
    read: Callable[[Any], Any]


def _decimal(number: Decimal) -> tuple[type, Decimal]:
    if number.is_nan():
        raise FactError("NaN equals nothing, not even itself; use None for a missing number")
    short = number.normalize(EXACT) or Decimal(0)
    if abs(short.adjusted()) > _LARGEST_EXPONENT:
        raise FactError(f"a Decimal's exponent is at most {_LARGEST_EXPONENT:,} either way")
    return Decimal, EXACT.add(short, 0)  # Adding 0 writes 1E+2 as 100.


def _datetime(moment: datetime) -> datetime:
    if moment.utcoffset() is None:
        return datetime.combine(moment.date(), moment.time().replace(fold=0))
    try:
        moment = moment.astimezone(UTC)
    except OverflowError:
        raise FactError(f"{moment} is outside the years that a datetime in UTC can hold") from None
    return datetime.combine(moment.date(), moment.timetz())


def _time(clock: time) -> time:
    if clock.tzinfo is not None:
        raise FactError("a time with a time zone needs its date; use a datetime, or a plain time")
    return time(clock.hour, clock.minute, clock.second, clock.microsecond)


def _parts(span: timedelta) -> list[int]:
    return [span.days, span.seconds, span.microseconds]


SCALARS: dict[type, Scalar] = {
    Decimal: Scalar("decimal", _decimal, str, Decimal),
    Fraction: Scalar(
        "fraction",
        lambda number: (Fraction, Fraction(number)),
        lambda number: [number.numerator, number.denominator],
        lambda parts: Fraction(*map(int, parts)),
    ),
    datetime: Scalar("datetime", _datetime, datetime.isoformat, datetime.fromisoformat),
    date: Scalar(
        "date", lambda d: date(d.year, d.month, d.day), date.isoformat, date.fromisoformat
    ),
    time: Scalar("time", _time, time.isoformat, time.fromisoformat),
    timedelta: Scalar(
        "timedelta", lambda span: timedelta(*_parts(span)), _parts, lambda parts: timedelta(*parts)
    ),
    UUID: Scalar("uuid", lambda name: UUID(int=name.int), str, lambda text: UUID(str(text))),
    bytes: Scalar(
        "bytes",
        bytes,
        lambda data: base64.b64encode(data).decode(),
        lambda text: base64.b64decode(text, validate=True),
    ),
}
"""Decimals and fractions are tagged, as they would otherwise be taken for the ints they equal."""


def scalar_of(cls: type) -> Scalar | None:
    return next((SCALARS[base] for base in cls.__mro__ if base in SCALARS), None)
