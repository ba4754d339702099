"""REPL commands that move on or back: other saves, undoing, Python, and a live game."""

import code
import contextlib
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, NoReturn

from freeciv_tms import engine, facts
from freeciv_tms.cli._repl.commands import Topic
from freeciv_tms.cli._repl.session import ReplError, Session
from freeciv_tms.cli._repl.subjects import action_of, path_of
from freeciv_tms.cli._shared.terminal import warn
from freeciv_tms.game import NotFound, load_game

if TYPE_CHECKING:
    from freeciv_tms.client import Client

topic = Topic("Turns")


@topic.command("open", "SAVE")
def open_(session: Session, text: str) -> None:
    """Move on to another save, and see what changed.

    Goals, vetoes, packs and what you told stay. `why N` tells why a plan came or went.
    """
    if session.client:
        raise ReplError("this session follows a server; `end turn` moves on")
    try:
        game = load_game(path_of(text), session.advisor.game.player.name, data_dir=session.data_dir)
    except NotFound:  # it is another game altogether
        game = load_game(path_of(text), data_dir=session.data_dir)
    for warning in game.warnings:
        warn(warning)
    session.change(
        f"opened turn {game.turn} of {game.player.name}", lambda advisor: advisor.update(game)
    )


@topic.command("undo")
def undo(session: Session, text: str) -> None:
    """Take back the last change.

    What was done at the Python prompt is lost with it. Orders to a server are not taken back.
    """
    session.undo()


@topic.command("python", "[CODE]")
def python(session: Session, text: str) -> None:
    """Run a line of Python, or open a Python prompt.

    It has `advisor`, `kb`, `game`, the facts and the rule language. Ctrl-D or exit() comes back.
    """

    def leave() -> NoReturn:
        raise SystemExit  # unlike the built-in exit, this leaves stdin open

    advisor, namespace = session.advisor, session.namespace
    if not namespace:
        namespace |= {name: getattr(m, name) for m in (engine, facts) for name in m.__all__}
    namespace |= {"advisor": advisor, "kb": advisor.kb, "game": advisor.game}
    namespace |= {"exit": leave, "quit": leave}
    session.unsettle()
    with contextlib.suppress(SystemExit):
        if text:
            exec(compile(f"{text}\n", "<python>", "single"), namespace)
        else:
            with contextlib.suppress(ImportError):
                import readline  # noqa: F401  (importing it gives input() line editing)
            banner = "Python, with advisor, kb and game. Ctrl-D comes back." * sys.stdin.isatty()
            code.interact(banner, local=namespace, exitmsg="")
    if not text and not sys.stdin.isatty():
        session.screen.say("")  # a pipe does not echo the end of the prompt's line


@topic.command("do", "PLAN | all")
def do(session: Session, text: str) -> None:
    """In a live game, carry out one or all chosen plans.

    It gives this turn's orders. For a plan of several steps, ask again in a later turn.
    """
    _, agent = session.seat()
    if text == "all":
        chosen = session.chosen()
        actions = [action for action in session.plans() if action in chosen]
    else:
        actions = [action_of(session, text)]
    session.unsettle()
    for action in actions:
        session.follow_server()
        words = session.words
        order = words.action(action)
        if text == "all" and facts.Plan(action) not in session.advisor.kb:
            session.screen.note(f"No longer planned: {order}")
            continue
        decision = agent.carry_out(action)
        if decision.failure:
            failure = words.text(decision.failure, about=[action])
            session.screen.say(f"Failed: {order}: {failure}", style="red")
        else:
            session.screen.say(f"{'Ordered' if decision.outcomes else 'No order to give'}: {order}")


@topic.command("end turn")
def end_turn(session: Session, text: str) -> None:
    """In a live game, end our turn and wait for the next."""
    client, _ = session.seat()
    _move_on(session, client, client.end_turn)


@topic.command("wait")
def wait(session: Session, text: str) -> None:
    """When observing, wait for the game's next turn."""
    if (client := session.client) is None or session.agent:
        raise ReplError("that is for an observer: start with --connect HOST:PORT --observe")
    turn = session.advisor.game.turn
    _move_on(session, client, lambda: any(game.turn > turn for game in client.positions()))


def _move_on(session: Session, client: "Client", await_turn: Callable[[], bool]) -> None:
    before = session.plans()
    client.messages()
    going_on = await_turn()
    session.follow_server()
    session.screen.say(session.headline() if going_on else "The game is over.", style="bold")
    for message in client.messages():
        session.screen.note(message.text)
    session.show_changes(before, session.plans())
