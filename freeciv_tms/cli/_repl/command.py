"""`freeciv-tms repl`: ask an advisor questions, at a prompt or through a pipe."""

import contextlib
import os
import sys
from collections.abc import Iterator
from pathlib import Path

import click

from freeciv_tms._errors import Error
from freeciv_tms.cli._repl import advice, beliefs, foresight, packs, rules, turns, units, views
from freeciv_tms.cli._repl.commands import Commands
from freeciv_tms.cli._repl.session import Session
from freeciv_tms.cli._shared import seats, setup
from freeciv_tms.cli._shared.folders import save_at
from freeciv_tms.cli._shared.terminal import printable
from freeciv_tms.facts import Goal
from freeciv_tms.game import load_game

COMMANDS = Commands(
    advice.topic,
    beliefs.topic,
    views.topic,
    foresight.topic,
    units.topic,
    packs.topic,
    rules.topic,
    turns.topic,
    otherwise=beliefs.query,
)
_FAREWELLS = ("quit", "exit", "quit()", "exit()")


@click.command("repl")
@click.argument("save", required=False)
@setup.player_option
@setup.goal_option
@setup.pack_options
@setup.decider_option
@setup.data_dir_option
@seats.connect_option
@seats.observe_option
@seats.user_option
@seats.patience_option
def command(
    save: str | None,
    player: str | None,
    goals: dict[Goal, int],
    packs: setup.Packs,
    decider: str | None,
    data_dir: str | None,
    address: seats.Address | None,
    observe: bool,
    user: str,
    patience: float,
) -> None:
    """Question the advisor about a save or a live game.

    Without SAVE, the sample game is used. Commands can also come from a pipe, one a line; the exit
    status is then 2 if any of them failed.
    """
    if save and address:
        raise click.UsageError("give either SAVE or --connect")
    if observe and not address:
        raise click.UsageError("--observe needs --connect")
    if address:
        packs.check_names()
    with contextlib.ExitStack() as stack:
        join = seats.observing if observe else seats.joined
        client = address and stack.enter_context(join(address, user, player, patience))
        game = client.game if client else load_game(save_at(save), player, data_dir=data_dir)
        session = Session(
            game, goals, packs, decider, data_dir=data_dir, client=client or None, observing=observe
        )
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
    except (Error, click.BadParameter) as error:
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

    from freeciv_tms.cli._repl.completion import Completions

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
