"""Lines of chat for one user alone, in Freeciv's markup."""

import re

from freeciv_tms.client._state import State
from freeciv_tms.game import Game, Position

# The markup has no escape, but a bracket is no tag if another tag opens right behind it.
BRACKET = "[[b][/b]"
LONGEST = 1200  # bytes of text; the server cuts a whole line at 1536
NOT_PRIVATE = ("/", ".")  # a line that begins so is a command, or goes to all allies


def address_of(state: State) -> str | None:
    """What to put before a line, so that only the user in the observed seat gets it.

    A line for a user who has just left goes to everybody, if the name has a space in it. So only
    the first word is used, which the server takes for the name that it begins.
    """
    user = state.holders().get(-1 if state.seat is None else state.seat, "")
    word = re.split("[ :]", user)[0]
    users = [each["user"] for each in state.latest["connection"].values() if each["used"]]
    alike = [name for name in users if name.lower().startswith(word.lower())]
    if not word or word.startswith(NOT_PRIVATE) or (word != user and alike != [user]):
        return None
    return f"{word}:: "


def marked_up(text: str, game: Game, city: int | None, tile: Position | None) -> str:
    """One line that shows as the text does. A city's name in it, or before it, is a link."""
    text = _fitting("".join(char if char.isprintable() else " " for char in text))
    line = _escaped(text)
    if city is not None and city in game.cities:
        name = game.cities[city].name
        before, found, after = text.partition(name) if name and name in text else ("", "", text)
        link = f'[l tgt="city" id={city}]{_escaped(name)}[/l]'
        line = f"{_escaped(before)}{link}{'' if found else ': '}{_escaped(after)}"
    if tile is not None:
        x, y = game.map.grid.to_map(tile)
        line += f' [l tgt="tile" x={x} y={y}]({x}, {y})[/l]'
    return line


def _escaped(text: str) -> str:
    return text.replace("[", BRACKET)


def _fitting(text: str) -> str:
    text = text[:LONGEST]
    while len(_escaped(text).encode()) > LONGEST:
        text = text[:-1]
    return text
