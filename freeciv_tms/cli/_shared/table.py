"""The live game that a command plays: a new one, a saved one, or one on somebody's server."""

import contextlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from freeciv_tms.cli._shared import seats
from freeciv_tms.client import Client, Server, connect, private_server

# Options that cannot bear on a game where one of these is given.
NEW_GAME = ("seed", "ruleset", "rivals", "seat")
MEANINGLESS = {
    "address": (*NEW_GAME, "program", "settings", "load", "save"),
    "load": NEW_GAME,
}


def setting(text: str) -> tuple[str, int | str]:
    """A server setting, as it is given on the command line."""
    name, equals, value = (part.strip() for part in text.partition("="))
    if not equals:
        raise click.BadParameter(f"{text!r} is not like generator=ISLAND")
    return name, int(value) if value.removeprefix("-").isdecimal() else value


_OPTIONS = (
    click.option("--seed", default=1, help="The same seed gives the same game."),
    click.option("--ruleset", default="classic", help="A name, or a modpack's directory."),
    click.option("--rivals", type=click.IntRange(min=0), default=4, help="Players of the hard AI."),
    click.option(
        "--server", "program", metavar="PROGRAM", help="Run this server, not the installed."
    ),
    click.option(
        "--set",
        "settings",
        metavar="NAME=VALUE",
        multiple=True,
        callback=lambda ctx, param, given: dict(map(setting, given)),
        help="Change a server setting, such as generator=ISLAND.",
    ),
    click.option("--load", metavar="SAVE", help="Play on from a saved game."),
    click.option(
        "--save", type=click.Path(dir_okay=False, writable=True), help="Save the game at the end."
    ),
    seats.connect_option,
    seats.user_option,
    seats.patience_option,
)


def options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options that `laid` takes, all but --player and --seat."""
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def checked(ctx: click.Context) -> dict[str, str]:
    """The options that were given, with their flags. Refuses what would be ignored or lost."""
    given = {
        param.name: param.opts[0]
        for param in ctx.command.params
        if param.name and ctx.get_parameter_source(param.name) is not ParameterSource.DEFAULT
    }
    for name in given.keys() & MEANINGLESS.keys():
        if clashes := [given[other] for other in MEANINGLESS[name] if other in given]:
            raise click.UsageError(f"{clashes[0]} cannot be used with {given[name]}")
    if "save" in given and not Path(ctx.params["save"]).parent.is_dir():
        raise click.BadParameter("its directory does not exist", param_hint="--save")
    return given


@contextlib.contextmanager
def laid(**options: Any) -> Iterator[tuple[Client, Server | None]]:
    """A client on its first turn, and the server if it is ours."""
    user, player, patience = options["user"], options["player"], options["patience"]
    if options["address"]:
        with seats.joined(options["address"], user, player, patience) as client:
            yield client, None
        return
    game = {name: options[name] for name in ("seed", "ruleset", "rivals", "settings", "program")}
    with (
        private_server(**game, save=options["load"], patience=patience) as server,
        connect(server.port, user=user, patience=patience) as client,
    ):
        if options.get("seat", "agent") != "agent":
            server.hand_over(user, options["seat"])
        client.start(player=player)
        yield client, server
