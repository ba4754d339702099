"""Finding a player or a city by whatever a user calls it."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence

from freeciv_tms.game._errors import NotFound

_LISTED = 12


def choose(which: int | str, names: Mapping[int, Sequence[str]], what: str) -> int:
    """The number that `which` stands for: a name as written, the number, or a name loosely."""
    text = str(which).strip()
    for matches in (
        [n for n in names if isinstance(which, str) and text in names[n]],
        [n for n in names if str(n) == text.removeprefix("#")],
        [n for n in names if _loosely(text) in map(_loosely, names[n])],
    ):
        if len(matches) == 1:
            return matches[0]
        if matches:
            numbers = " or ".join(map(str, matches))
            raise NotFound(f"{text!r} names more than one {what}; give its number: {numbers}")
    raise NotFound(f"there is no {what} called {text!r}; {_remedy(text, names)}")


def _loosely(name: str) -> str:
    """The name without case or accents."""
    letters = unicodedata.normalize("NFKD", name.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def suggestion(text: str, names: Iterable[str]) -> str | None:
    """A question that offers the name most like the text, if any is."""
    import difflib

    spelled = {_loosely(name): name for name in names}
    close = difflib.get_close_matches(_loosely(text), spelled, n=1)
    return f"did you mean {spelled[close[0]]!r}?" if close else None


def _remedy(text: str, names: Mapping[int, Sequence[str]]) -> str:
    if question := suggestion(text, (name for known in names.values() for name in known)):
        return question
    if not names:
        return "there are none"
    choices = [f"{number} ({', '.join(known)})" for number, known in names.items()]
    return f"choose from {', '.join(choices[:_LISTED])}{' and more' * (len(choices) > _LISTED)}"
