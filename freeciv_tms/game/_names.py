"""Finding a player or a city by whatever a user calls it."""

from collections.abc import Mapping, Sequence

from freeciv_tms._hints import did_you_mean, loosely
from freeciv_tms.game._errors import NotFound

_LISTED = 12


def choose(which: int | str, names: Mapping[int, Sequence[str]], what: str) -> int:
    """The number that `which` stands for: a name as written, the number, or a name loosely."""
    text = str(which).strip()
    for matches in (
        [n for n in names if isinstance(which, str) and text in names[n]],
        [n for n in names if str(n) == text.removeprefix("#")],
        [n for n in names if loosely(text) in map(loosely, names[n])],
    ):
        if len(matches) == 1:
            return matches[0]
        if matches:
            numbers = " or ".join(map(str, matches))
            raise NotFound(f"{text!r} names more than one {what}; give its number: {numbers}")
    spelled = (name for known in names.values() for name in known)
    hint = did_you_mean(text, spelled, otherwise=_choices(names))
    raise NotFound(f"there is no {what} called {text!r}{hint}")


def _choices(names: Mapping[int, Sequence[str]]) -> str:
    if not names:
        return "there are none"
    choices = [f"{number} ({', '.join(known)})" for number, known in names.items()]
    return f"choose from {', '.join(choices[:_LISTED])}{' and more' * (len(choices) > _LISTED)}"
