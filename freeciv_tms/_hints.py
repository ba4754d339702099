"""Suggestions for a name that was mistyped."""

import unicodedata
from collections.abc import Iterable


def loosely(name: str) -> str:
    """The name without case or accents."""
    letters = unicodedata.normalize("NFKD", name.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def did_you_mean(
    typed: str, names: Iterable[str], *, otherwise: str = "", cutoff: float = 0.6
) -> str:
    """The end of a message that offers the nearest name or, if none is near, another remedy."""
    import difflib

    spelled = {loosely(name): name for name in reversed(list(names))}
    if close := difflib.get_close_matches(loosely(str(typed)), spelled, n=1, cutoff=cutoff):
        return f"; did you mean {spelled[close[0]]!r}?"
    return f"; {otherwise}" if otherwise else ""
