"""Capitals, plurals and lists."""

import re
from collections.abc import Iterable

_AFTER_ONE = re.compile(
    r"(?<![\w.])(1 (?:more |unknown )?)"
    r"(bulbs|cities|citizens|discoveries|enemies|shields|soldiers|steps|things|tiles|turns)\b"
)


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def counted(number: float, noun: str) -> str:
    """Such as "1 turn", "2 cities" or "3 taxmen"."""
    if abs(number) == 1:
        return f"{number} {noun}"
    if noun.endswith("man"):
        return f"{number} {noun[:-3]}men"
    return f"{number} {noun[:-1]}ies" if noun.endswith("y") else f"{number} {noun}s"


def with_article(noun: str) -> str:
    return f"an {noun}" if noun[:1].lower() in "aeiou" else f"a {noun}"


def listed(items: Iterable[str]) -> str:
    """Such as "a, b and c"."""
    *first, last = [*items] or [""]
    return f"{', '.join(first)} and {last}" if first else last


def agreeing(text: str) -> str:
    """The text with "1 turns" and the like, which a sentence's template leaves, made singular."""
    return _AFTER_ONE.sub(lambda m: m[1] + re.sub("ies$", "ys", m[2])[:-1], text)
