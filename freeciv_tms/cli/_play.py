"""`freeciv-tms play`: the agent plays a game on a real server, and logs why it did what it did."""

import contextlib
import json
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, Literal, Self, TextIO

import click
from click.core import ParameterSource

from freeciv_tms._errors import Error
from freeciv_tms.advisor import load_decider
from freeciv_tms.agent import Agent, Decision
from freeciv_tms.cli._shared import seats, setup
from freeciv_tms.cli._shared.terminal import printable, prints_aside, warn
from freeciv_tms.client import Client, Server, connect, private_server

# Options that cannot bear on a game where one of these is given.
NEW_GAME = ("seed", "ruleset", "rivals", "seat")
MEANINGLESS = {
    "address": (*NEW_GAME, "program", "settings", "load", "save"),
    "load": NEW_GAME,
}


def _settings(ctx: click.Context, param: click.Parameter, given: tuple[str, ...]) -> dict[str, Any]:
    settings: dict[str, int | str] = {}
    for text in given:
        name, equals, value = (part.strip() for part in text.partition("="))
        if not equals:
            raise click.BadParameter(f"{text!r} is not like generator=ISLAND")
        settings[name] = int(value) if value.removeprefix("-").isdecimal() else value
    return settings


@click.command("play", context_settings={"show_default": True})
@click.option("--seed", default=1, help="The same seed gives the same game.")
@click.option("--turns", type=click.IntRange(min=1), default=100, help="How many turns to play.")
@click.option("--ruleset", default="classic", help="A name, or a modpack's directory.")
@click.option("--rivals", type=click.IntRange(min=0), default=4, help="Players of the hard AI.")
@click.option(
    "--seat",
    type=click.Choice(["agent", "hard", "normal"]),
    default="agent",
    help="Who plays our nation: the agent, or Freeciv's own AI at that level.",
)
@click.option("--server", "program", metavar="PROGRAM", help="Run this server, not the installed.")
@click.option(
    "--set",
    "settings",
    metavar="NAME=VALUE",
    multiple=True,
    callback=_settings,
    help="Change a server setting, such as generator=ISLAND.",
)
@click.option("--load", metavar="SAVE", help="Play on from a saved game.")
@click.option(
    "--save", type=click.Path(dir_okay=False, writable=True), help="Save the game at the end."
)
@seats.connect_option
@click.option("--player", help="With --connect or --load: take this player, by number or leader.")
@seats.user_option
@seats.patience_option
@setup.pack_options
@setup.decider_option
@click.option(
    "--log",
    type=click.Path(dir_okay=False, allow_dash=True),
    help="Write the decisions here: as JSON lines if it ends in .jsonl, to stderr if it is '-'."
    "  [default: a new temporary file]",
)
@setup.json_option
def command(turns: int, packs: setup.Packs, log: str | None, as_json: bool, **options: Any) -> None:
    """Play a game on a private Freeciv server, or on the one that --connect names."""
    _check(click.get_current_context())
    with prints_aside():
        packs.check_names()
        decider = load_decider(options["decider"])
    with prints_aside(), _Log(log) as decisions, _table(**options) as (client, server):
        last_turn = client.game.turn + turns - 1
        agent = None
        if options["seat"] == "agent":
            agent = Agent(client, **packs.arguments(), decider=decider, last_turn=last_turn)
        with _progress(turns) as advance:
            for _ in client.turns(last_turn):
                if agent:
                    decisions.write(agent.play_turn())
                advance(_in_words(_standing(client)))
        if server and options["save"]:
            server.save(options["save"])
    for warning in agent.advisor.warnings if agent else ():
        warn(warning)
    click.echo(json.dumps(_standing(client)) if as_json else _summary(client, last_turn))


def _check(ctx: click.Context) -> None:
    """Refuse, before any game is played, what would be ignored or lost."""
    given = {
        param.name: param.opts[0]
        for param in ctx.command.params
        if param.name and ctx.get_parameter_source(param.name) is not ParameterSource.DEFAULT
    }
    for name in given.keys() & MEANINGLESS.keys():
        if clashes := [given[other] for other in MEANINGLESS[name] if other in given]:
            raise click.UsageError(f"{clashes[0]} cannot be used with {given[name]}")
    for_the_agent = {"packs", "without", "tune", "decider", "player"}
    if ctx.params["seat"] != "agent" and given.keys() & for_the_agent:
        raise click.UsageError(
            "--pack, --without, --tune, --decider and --player need --seat agent"
        )
    if "save" in given and not Path(ctx.params["save"]).parent.is_dir():
        raise click.BadParameter("its directory does not exist", param_hint="--save")


@contextlib.contextmanager
def _table(**options: Any) -> Iterator[tuple[Client, Server | None]]:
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
        if options["seat"] != "agent":
            server.hand_over(user, options["seat"])
        client.start(player=player)
        yield client, server


class _Log:
    """The decisions, written as they are made. An old log is kept until there is a new one."""

    def __init__(self, path: str | None) -> None:
        self._path = path
        self._file: TextIO | None = None
        if path not in (None, "-"):
            self._open("a").close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        if self._file is None:
            return
        self._file.close()
        where = f"The decisions and their reasons are in {self._path}"
        if isinstance(error, Error):
            raise Error(f"{error}\n{where}") from error
        click.echo(where, err=True)

    def write(self, decisions: Iterable[Decision]) -> None:
        if self._path is None:
            with tempfile.NamedTemporaryFile(prefix="tms-", suffix=".log", delete=False) as fresh:
                self._path = fresh.name
        if self._file is None and self._path != "-":
            self._file = self._open("w")
        as_data = self._path.endswith(".jsonl")
        lines = (json.dumps(each.to_json()) if as_data else printable(each) for each in decisions)
        file = self._file or sys.stderr
        file.writelines(f"{line}\n" for line in lines)
        file.flush()

    def _open(self, mode: Literal["a", "w"]) -> TextIO:
        try:
            return Path(str(self._path)).open(mode, encoding="utf-8")
        except OSError as error:
            raise Error(f"cannot write the log to {self._path}: {error.strerror}") from None


@contextlib.contextmanager
def _progress(turns: int) -> Iterator[Callable[[str], None]]:
    """A function to call after each turn. It draws a bar only where someone is watching."""
    if not sys.stderr.isatty():
        yield lambda status: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn

    columns = BarColumn(), TimeRemainingColumn(), TextColumn("{task.description}", markup=False)
    screen = Console(stderr=True, markup=False, emoji=False, highlight=False)
    with Progress(*columns, console=screen, transient=True, refresh_per_second=4) as bar:
        task = bar.add_task("", total=turns)
        yield lambda status: bar.update(task, advance=1, description=status)


def _standing(client: Client) -> dict[str, Any]:
    game = client.game
    return {
        "turn": game.turn,
        "cities": len(game.cities),
        "citizens": sum(city.size for city in game.cities.values()),
        "techs": len(game.player.techs) + game.player.future_techs,
        "score": game.player.score,
        "orders": dict(client.tally),
    }


def _in_words(standing: dict[str, Any]) -> str:
    return (
        "turn {turn}: {cities} cities, {citizens} citizens, {techs} techs, score {score}"
    ).format_map(standing)


def _summary(client: Client, last_turn: int) -> str:
    game, orders = client.game, ", ".join(f"{n} {status}" for status, n in client.tally.items())
    fate = " The game ended early." if game.turn < last_turn else ""
    return printable(
        f"{game.player.name} ({game.player.nation}), {_in_words(_standing(client))}.\n"
        f"Orders: {orders}.{fate if game.player.is_alive else ' Our nation was destroyed.'}"
    )
