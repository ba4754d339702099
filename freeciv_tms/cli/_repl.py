"""`freeciv-tms repl`: ask an advisor questions, at a prompt or through a pipe."""

import contextlib
import os
import sys
from collections.abc import Iterator
from pathlib import Path

import click

from freeciv_tms._errors import Error
from freeciv_tms.cli import _repl_advice, _repl_beliefs, _repl_views, _repl_workshop, _seats, _setup
from freeciv_tms.cli._repl_commands import Commands
from freeciv_tms.cli._repl_session import Session
from freeciv_tms.cli._terminal import printable
from freeciv_tms.facts import Goal
from freeciv_tms.game import load_game

COMMANDS = Commands(
    _repl_advice.topic,
    _repl_beliefs.topic,
    _repl_views.topic,
    _repl_workshop.topic,
    otherwise=_repl_beliefs.query,
)
_FAREWELLS = ("quit", "exit", "quit()", "exit()")


@click.command("repl")
@click.argument("save", required=False)
@_setup.player_option
@_setup.goal_option
@_setup.pack_option
@_setup.decider_option
@_setup.data_dir_option
@_seats.connect_option
@_seats.user_option
@_seats.patience_option
def command(
    save: str | None,
    player: str | None,
    goals: dict[Goal, int],
    packs: tuple[str, ...],
    decider: str | None,
    data_dir: str | None,
    address: _seats.Address | None,
    user: str,
    patience: float,
) -> None:
    """Question the advisor about a save or a live game.

    Without SAVE, the sample game is used. Commands can also come from a pipe, one a line; the exit
    status is then 2 if any of them failed.
    """
    if save and address:
        raise click.UsageError("give either SAVE or --connect")
    with contextlib.ExitStack() as stack:
        client = address and stack.enter_context(_seats.joined(address, user, player, patience))
        game = client.game if client else load_game(save, player, data_dir=data_dir)
        session = Session(game, goals, packs, decider, data_dir=data_dir, client=client or None)
        failed = False
        for line in _typed(session) if sys.stdin.isatty() else _piped(session):
            if line.lower() in _FAREWELLS:
                break
            failed |= not _obey(session, line)
    if failed and not sys.stdin.isatty():
        sys.exit(2)


def _obey(session: Session, line: str) -> bool:
    """Run one line. Whatever goes wrong, in a user's pack too, costs only that line."""
    try:
        session.follow_server()
        COMMANDS.run(session, line)
    except BrokenPipeError:
        raise
    except Error as error:
        problem = str(error)
    except Exception as error:
        problem = f"{type(error).__name__}: {error}"
    except KeyboardInterrupt:
        if not sys.stdin.isatty():
            raise
        problem = "interrupted"
    else:
        return True
    click.secho(f"error: {printable(problem)}", fg="red", err=True)
    return False


def _piped(session: Session) -> Iterator[str]:
    """The lines of a script, each echoed so that the output reads as a transcript."""
    for written in sys.stdin:
        line = written.removeprefix("\ufeff").strip()
        if line and not line.startswith("#"):
            session.screen.say(f"> {line}", style="bold")
            yield line


def _typed(session: Session) -> Iterator[str]:
    from prompt_toolkit import PromptSession
    from prompt_toolkit.history import FileHistory, InMemoryHistory

    from freeciv_tms.cli._repl_completion import Completions

    path = _history_file()
    prompt = PromptSession[str](
        history=FileHistory(path) if path else InMemoryHistory(),
        completer=Completions(session, COMMANDS),
        complete_while_typing=False,
    )
    session.screen.say(session.headline(), style="bold")
    session.screen.note("Try plans, why 1, or CitySize(city, n), n > 5. help lists the commands.")
    while True:
        try:
            if line := prompt.prompt(f"turn {session.advisor.game.turn}> ").strip():
                yield line
        except KeyboardInterrupt:
            continue
        except EOFError:
            return


def _history_file() -> Path | None:
    """Where lines are remembered between sessions, unless that place cannot be written."""
    try:
        state = Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local" / "state")
        path = state / "freeciv-tms" / "history"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(mode=0o600)
    except (OSError, RuntimeError):
        return None
    return path if os.access(path, os.W_OK) else None
