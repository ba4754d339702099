"""Joining somebody's running server from the command line."""

import contextlib
import os
import warnings
from collections.abc import Iterator

import click
from click.core import ParameterSource

from freeciv_tms.cli._shared.terminal import warn
from freeciv_tms.client import Client, SeatWarning, connect

DEFAULT_PORT = 5556
OBSERVER = "advisor"
PASSWORD = "FREECIV_PASSWORD"  # not an option, which other users could read in the process list

Address = tuple[str, int]


def _address(ctx: click.Context, param: click.Parameter, text: str | None) -> Address | None:
    if text is None:
        return None
    host, colon, port = text.rpartition(":")
    if not colon or text.endswith("]"):
        host, port = text, str(DEFAULT_PORT)
    if not host or not port.isdecimal() or not 0 < int(port) < 1 << 16:
        raise click.BadParameter(f"{text!r} is not like localhost:{DEFAULT_PORT}")
    return host.strip("[]"), int(port)


connect_option = click.option(
    "--connect",
    "address",
    metavar="HOST:PORT",
    callback=_address,
    help=f"Join the game on this server. A password is read from ${PASSWORD}.",
)
user_option = click.option(
    "--user",
    default="tms",
    show_default=f"tms, or {OBSERVER} to observe",
    help="The name to log in as.",
)
observe_option = click.option(
    "--observe", is_flag=True, help="With --connect: follow a player, and leave them their seat."
)
patience_option = click.option(
    "--patience",
    type=click.FloatRange(0, 1e6, min_open=True),
    default=60,
    show_default=True,
    metavar="SECONDS",
    help="How long to wait for the server, or for the other players to move.",
)


@contextlib.contextmanager
def joined(address: Address, user: str, player: str | None, patience: float) -> Iterator[Client]:
    """A client whose turn it is, in the seat of `player` if one is named."""
    with _connected(address, user, patience) as client:
        with warnings.catch_warnings(action="always", category=SeatWarning):
            warnings.showwarning = lambda message, *where, **more: warn(str(message))
            client.start(player=player)
        yield client


@contextlib.contextmanager
def observing(address: Address, user: str, player: str | None, patience: float) -> Iterator[Client]:
    """A client that observes `player`, or the only human, in a game that has begun."""
    if click.get_current_context().get_parameter_source("user") is ParameterSource.DEFAULT:
        user = OBSERVER  # The player may be `play`, and the server lets a name in only once.
    with _connected(address, user, patience) as client:
        click.echo(f"Connected as {user}. Advice begins once the game is under way.", err=True)
        client.observe(player)
        yield client


def _connected(address: Address, user: str, patience: float) -> Client:
    host, port = address
    return connect(port, host=host, user=user, password=os.environ.get(PASSWORD), patience=patience)
