"""Writing to a terminal so that the names in a save stay text."""

import sys
import warnings
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, redirect_stdout
from typing import TYPE_CHECKING, Any

import click

from freeciv_tms._text import printable as printable

if TYPE_CHECKING:
    from rich.console import Console


def console() -> "Console":
    """A console that reads nothing as markup."""
    from rich.console import Console

    return Console(markup=False, emoji=False, highlight=False)


def prints_aside() -> AbstractContextManager[object]:
    """Send to stderr what users' packs and decision-makers print, as stdout may hold JSON."""
    return redirect_stdout(sys.stderr)


def warn(message: str) -> None:
    click.echo(f"warning: {printable(message)}", err=True)


@contextmanager
def plain_warnings() -> Iterator[None]:
    """Show each `AdviceWarning` once, as one line without Python's source."""
    usual, shown = warnings.showwarning, set[str]()

    def show(message: Warning | str, category: type[Warning], *rest: Any, **named: Any) -> None:
        from freeciv_tms.advisor import AdviceWarning

        if not issubclass(category, AdviceWarning):
            usual(message, category, *rest, **named)
        elif (line := " ".join(str(message).split())) not in shown:
            shown.add(line)
            warn(line)

    with warnings.catch_warnings():
        warnings.showwarning = show
        yield
