"""`freeciv-tms play`: the agent plays a game on a real server, and logs why it did what it did."""

import contextlib
import json
import sys
from collections.abc import Callable, Iterator
from typing import Any

import click

from freeciv_tms.advisor import load_decider
from freeciv_tms.agent import Agent
from freeciv_tms.cli._shared import setup, table
from freeciv_tms.cli._shared.log import Log
from freeciv_tms.cli._shared.terminal import printable, prints_aside, warn
from freeciv_tms.cli._words import listed
from freeciv_tms.client import Client
from freeciv_tms.game import Player, Rival


@click.command("play", context_settings={"show_default": True})
@table.options
@click.option("--turns", type=click.IntRange(min=1), default=100, help="How many turns to play.")
@click.option(
    "--until-won",
    is_flag=True,
    help="Play until the game is decided, or for at most --turns if that is given."
    " The agent is not told which turn is the last.",
)
@click.option(
    "--seat",
    type=click.Choice(["agent", "hard", "normal"]),
    default="agent",
    help="Who plays our nation: the agent, or Freeciv's own AI at that level.",
)
@click.option("--player", help="With --connect or --load: take this player, by number or leader.")
@setup.pack_options
@setup.decider_option
@click.option(
    "--log",
    type=click.Path(dir_okay=False, allow_dash=True),
    help="Write the decisions here: as JSON lines if it ends in .jsonl, to stderr if it is '-'."
    "  [default: a new temporary file]",
)
@setup.json_option
def command(
    turns: int, until_won: bool, packs: setup.Packs, log: str | None, as_json: bool, **options: Any
) -> None:
    """Play a game on a private Freeciv server, or on the one that --connect names."""
    given = table.checked(ctx := click.get_current_context())
    _check(ctx, given)
    most = None if until_won and "turns" not in given else turns
    with prints_aside():
        packs.check_names()
        decider = load_decider(options["decider"])
    with prints_aside(), Log(log) as decisions, table.laid(**options) as (client, server):
        last_turn = None if most is None else client.game.turn + most - 1
        agent = None
        if options["seat"] == "agent":
            told = None if until_won else last_turn
            agent = Agent(client, **packs.arguments(), decider=decider, last_turn=told)
        with _progress(most) as advance:
            for _ in client.turns(last_turn):
                if agent:
                    decisions.play_turn(agent)
                advance(_in_words(_standing(client)))
        standing = _standing(client) | _result(client)
        verdict = _verdict(client) or "Nobody has won yet." * until_won
        if until_won:
            decisions.conclude(standing, f"turn {client.game.turn}: {verdict}")
        if server and options["save"]:
            server.save(options["save"])
    for warning in agent.advisor.warnings if agent else ():
        warn(warning)
    click.echo(json.dumps(standing) if as_json else _summary(client, verdict))


def _check(ctx: click.Context, given: dict[str, str]) -> None:
    """Refuse, before any game is played, what would be ignored or lost."""
    for_the_agent = {"packs", "without", "tune", "decider", "player"}
    if ctx.params["seat"] != "agent" and given.keys() & for_the_agent:
        raise click.UsageError(
            "--pack, --without, --tune, --decider and --player need --seat agent"
        )


@contextlib.contextmanager
def _progress(turns: int | None) -> Iterator[Callable[[str], None]]:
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


def _result(client: Client) -> dict[str, Any]:
    player, winners = client.game.player, _winners(client)
    return {
        "alive": player.is_alive,
        "over": client.winners is not None,
        "won": player in winners,
        "winners": [{"player": each.number, "leader": each.name} for each in winners],
    }


def _winners(client: Client) -> list[Player | Rival]:
    everyone: list[Player | Rival] = [client.game.player, *client.game.rivals.values()]
    return [each for each in everyone if each.number in (client.winners or ())]


def _verdict(client: Client) -> str:
    """How the game has ended for us, if it has."""
    player, winners = client.game.player, _winners(client)
    others = listed(f"{each.name} ({each.nation})" for each in winners if each is not player)
    left = [each for each in client.game.rivals.values() if each.is_alive and not each.barbarian]
    if player in winners:
        result = f"We have won, with {others}." if others else "We have won."
    elif others:
        result = f"The game is won by {others}."
    elif client.winners is not None:
        result = "The game is over, and nobody has won."
    elif not player.is_alive and len(left) == 1:
        # With its last human dead, a server stands still, and declares no winner.
        result = f"Only {left[0].name} ({left[0].nation}) is left."
    else:
        result = ""
    return result if player.is_alive else f"Our nation was destroyed. {result}".rstrip()


def _summary(client: Client, verdict: str) -> str:
    game, orders = client.game, ", ".join(f"{n} {status}" for status, n in client.tally.items())
    return printable(
        f"{game.player.name} ({game.player.nation}), {_in_words(_standing(client))}.\n"
        f"Orders: {orders}. {verdict}".rstrip()
    )
