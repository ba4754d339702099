"""Suggestions for a name that was mistyped."""

import difflib
from collections.abc import Iterable


def did_you_mean(typed: str, names: Iterable[str], *, cutoff: float = 0.6) -> str:
    """The end of a message that offers the nearest name, or nothing if none is near."""
    spelled = {name.casefold(): name for name in reversed(list(names))}
    close = difflib.get_close_matches(typed.casefold(), spelled, n=1, cutoff=cutoff)
    return f"; did you mean {spelled[close[0]]!r}?" if close else ""
