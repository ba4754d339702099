"""Keeping users' text from being taken for commands by a terminal."""


def printable(text: object) -> str:
    """The text without the control characters that a terminal would obey. Line breaks stay."""
    return "".join(char if char.isprintable() or char == "\n" else " " for char in str(text))
