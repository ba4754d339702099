"""What the server says to us, as plain text."""

import re

import attrs

from freeciv_tms.game import Position

# A link to a city, tile or unit carries its name; the other tags are only style.
LINK = re.compile(r'\[l [^\]]*?name="([^"]*)"[^\]]*/\]')
TAG = re.compile(r"\[/?[bcilsu](?: [^\]]*)?\]|[\x00-\x09\x0b-\x1f\x7f-\x9f]")


@attrs.frozen
class Message:
    """A line of the server's news or of chat, as plain text, and the tile that it is about."""

    turn: int
    text: str
    tile: Position | None = None


def plain(text: str) -> str:
    """A server's text without Freeciv's markup, and without what a terminal would obey."""
    return TAG.sub("", LINK.sub(r"\1", text))
