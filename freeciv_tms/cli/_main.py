"""The command group. A command's module is imported only when that command is asked for."""

import atexit
import contextlib
import gc
import io
import sys
from functools import partial
from importlib import import_module
from typing import Any

import click

from freeciv_tms._errors import Error
from freeciv_tms.cli._shared.terminal import plain_warnings, printable

COMMANDS = {
    "advise": "_advise",
    "cities": "_cities",
    "forecast": "_forecast",
    "whatif": "_whatif",
    "watch": "_watch.command",
    "repl": "_repl.command",
    "report": "_report.command",
    "check": "_check.command",
    "settings": "_settings",
    "play": "_play",
    "mcp": "_mcp.command",
    "experiment": "_experiment",
}
"""The module that holds each command."""

BRIEF = ("advise", "cities", "forecast", "whatif", "report", "settings")
"""Commands that end before garbage matters. The cycle collector would add a fifth to their time."""

_PATIENCE_IN_PLAY = 200_000
"""New objects between collections. Play makes next to no cycles, and the walks add a twentieth."""


class BadInput(click.ClickException):
    exit_code = 2


class Commands(click.Group):
    """Finds each command as `command` in its module."""

    def main(self, *args: Any, **kwargs: Any) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="replace")  # for names beyond a legacy code page
        try:
            return super().main(*args, **kwargs)
        except OSError as error:  # such as a full disk under the output
            _drop_unwritten_output()
            BadInput(printable(error)).show()
            sys.exit(BadInput.exit_code)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"freeciv_tms.cli.{COMMANDS[cmd_name]}").command
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] in BRIEF and gc.isenabled():
            gc.disable()
            ctx.call_on_close(_collect_again)
            atexit.register(gc.freeze)  # Spares the collection that Python makes as it exits.
        elif args[0] == "play":
            ctx.call_on_close(partial(gc.set_threshold, *gc.get_threshold()))
            gc.set_threshold(_PATIENCE_IN_PLAY)
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with plain_warnings():
                return super().invoke(ctx)
        except Error as error:
            raise BadInput(printable(error)) from error


def _collect_again() -> None:
    """What the command has made counts as old, or the collector would walk it all at once."""
    gc.freeze()
    gc.enable()
    gc.unfreeze()


def _drop_unwritten_output() -> None:
    """Python would try to write it once more as it exits, and complain a second time."""
    try:
        sys.stdout.flush()
    except OSError:
        with contextlib.suppress(OSError):
            sys.stdout.close()


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="freeciv-tms")
def main() -> None:
    """Explained plans for Freeciv games."""
