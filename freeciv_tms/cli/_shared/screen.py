"""Lines and tables for a terminal. All that the REPL prints passes here, so names stay text."""

from collections.abc import Iterable, Sequence
from typing import Literal

from freeciv_tms.cli._shared.terminal import console, printable

Styled = tuple[str, str]  # text, and a style of rich's
Cell = str | int | float | list[Styled]


class Screen:
    """Lines, notes and tables on standard output."""

    def __init__(self) -> None:
        self._console = console()

    @property
    def width(self) -> int:
        return self._console.width

    def say(self, text: object, *, style: str = "") -> None:
        self.paint([(str(text), style)])

    def note(self, text: str) -> None:
        self.say(text, style="dim")

    def paint(self, pieces: Iterable[Styled]) -> None:
        """One line, or more, of several styles."""
        from rich.text import Text

        text = Text.assemble(*((printable(piece), style) for piece, style in pieces))
        self._console.print(text, soft_wrap=True)

    def indented(self, margin: str, pieces: Iterable[Styled]) -> None:
        """A line after a margin. In a terminal it wraps beneath its own beginning."""
        from rich.text import Text

        text = Text.assemble(*((printable(piece), style) for piece, style in pieces))
        room = max(self.width - len(margin), self.width // 2)
        for line in text.wrap(self._console, room) if self._console.is_terminal else [text]:
            line.rstrip()
            self._console.print(Text(margin) + line, soft_wrap=True)
            margin = " " * len(margin)

    def outline(self, text: str) -> None:
        """Indented lines, with a closing [source] dimmed."""
        for line in text.splitlines():
            words = line.lstrip()
            said, bracket, source = words.rpartition("  [") if line[-1:] == "]" else ("", "", "")
            style = "italic" if words.startswith("| ") else ""
            pieces = [(said, style), (bracket + source, "dim")] if bracket else [(words, style)]
            self.indented(" " * (len(line) - len(words)), pieces)

    def table(self, headings: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
        """A table whose columns of numbers, and first column "#", are set to the right."""
        from rich import box
        from rich.table import Column, Table
        from rich.text import Text

        def text(cell: Cell) -> Text:
            pieces = cell if isinstance(cell, list) else [(str(cell), "")]
            return Text.assemble(*((printable(piece), style) for piece, style in pieces))

        rows = list(rows)
        columns = []
        for n, heading in enumerate(headings):
            numeric = heading == "#" or all(isinstance(row[n], int | float) for row in rows)
            justify: Literal["left", "right"] = "right" if numeric else "left"
            columns.append(Column(text(heading), justify=justify, no_wrap=numeric, overflow="fold"))
        table = Table(
            *columns, box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 1, 0, 0), pad_edge=False
        )
        for row in rows:
            table.add_row(*map(text, row))
        self._console.print(table)
