"""`freeciv-tms mcp`: a Model Context Protocol server on stdio, for a save or a live game."""

import contextlib
import importlib.util
from typing import Any

import click

from freeciv_tms._errors import Error
from freeciv_tms.advisor import load_decider
from freeciv_tms.cli._mcp.asking import Asking
from freeciv_tms.cli._mcp.desk import Desk
from freeciv_tms.cli._mcp.playing import Playing
from freeciv_tms.cli._mcp.steering import Steering
from freeciv_tms.cli._repl.session import Session
from freeciv_tms.cli._shared import seats, setup, table
from freeciv_tms.cli._shared.folders import save_at
from freeciv_tms.cli._shared.log import Log
from freeciv_tms.cli._shared.terminal import prints_aside
from freeciv_tms.facts import Goal
from freeciv_tms.game import load_game

_OF_A_GAME = ("seed", "ruleset", "rivals", "program", "settings", "load", "address", "turns")
_OF_PLAYING = ("save", "log", "turns")


@click.command("mcp", context_settings={"show_default": True})
@click.argument("position", metavar="[SAVE]", required=False)
@setup.player_option
@table.options
@seats.observe_option
@click.option("--turns", type=click.IntRange(min=1), help="Play no more than this many turns.")
@click.option("--log", type=click.Path(dir_okay=False), help="Write the decisions here.")
@setup.goal_option
@setup.pack_options
@setup.decider_option
@setup.data_dir_option
def command(
    position: str | None,
    observe: bool,
    turns: int | None,
    log: str | None,
    goals: dict[Goal, int],
    packs: setup.Packs,
    decider: str | None,
    data_dir: str | None,
    **options: Any,
) -> None:
    """Serve a language model over the Model Context Protocol, on stdin and stdout.

    It advises on SAVE, or on the sample game. With --seed, --load, --connect or another of play's
    flags, the game is a live one, and the model can play it.
    """
    is_live = _is_live(click.get_current_context())
    if importlib.util.find_spec("mcp") is None:
        raise Error("this needs the mcp package: pip install 'freeciv-tms[mcp]'")
    from freeciv_tms.cli._mcp.server import serve

    with contextlib.ExitStack() as stack:
        client = server = None
        with prints_aside():
            decisions = stack.enter_context(Log(log)) if log else None
            if is_live:
                packs.check_names()
                load_decider(decider)
            if observe:
                where = (options[name] for name in ("address", "user", "player", "patience"))
                client = stack.enter_context(seats.observing(*where))
            elif is_live:
                client, server = stack.enter_context(table.laid(**options))
            if client:
                game = client.game
            else:
                game = load_game(save_at(position), options["player"], data_dir=data_dir)
            last_turn = turns and game.turn + turns - 1
            session = Session(
                game, goals, packs, decider,
                data_dir=data_dir, client=client, observing=observe, last_turn=last_turn,
            )  # fmt: skip
        desk = Desk(session)
        groups: list[object] = [Asking(desk), Steering(desk)]
        if client and session.agent:
            groups.append(Playing(desk, client, session.agent, last_turn, decisions))
        serve(desk, groups)
        if server and options["save"]:
            server.save(options["save"])


def _is_live(ctx: click.Context) -> bool:
    """Whether the flags describe a live game. Refuses those that would be ignored."""
    given = table.checked(ctx)
    of_a_game = [given[name] for name in _OF_A_GAME if name in given]
    of_playing = [given[name] for name in _OF_PLAYING if name in given]
    if "position" in given and of_a_game:
        raise click.UsageError(f"{of_a_game[0]} cannot be used with SAVE; to play on, use --load")
    if "observe" in given and "address" not in given:
        raise click.UsageError("--observe needs --connect")
    if of_playing and ("observe" in given or not of_a_game):
        raise click.UsageError(f"{of_playing[0]} needs a game to play, as with --seed 1")
    return bool(of_a_game)
