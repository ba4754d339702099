"""REPL commands that change what the advisor works with: packs, turns, Python and a live game."""

import code
import contextlib
import sys
from pathlib import Path
from typing import NoReturn

from freeciv_tms import engine, facts, rules
from freeciv_tms.advisor import Advisor
from freeciv_tms.cli._hints import did_you_mean
from freeciv_tms.cli._plugins import load_pack
from freeciv_tms.cli._repl_commands import Topic
from freeciv_tms.cli._repl_screen import Cell
from freeciv_tms.cli._repl_session import ReplError, Session
from freeciv_tms.cli._repl_subjects import action_of
from freeciv_tms.cli._terminal import warn
from freeciv_tms.game import NotFound, load_game

topic = Topic("Packs and turns")

_COSTLIEST = 15
_NOT_LIVE = "that takes a live game: start with freeciv-tms repl --connect HOST:PORT"


@topic.command("packs")
def packs(session: Session, text: str) -> None:
    """List the loaded packs."""
    rows: list[list[Cell]] = [
        [pack.name, len(pack.rules), session.sources.get(pack.name, "built in")]
        for pack in session.advisor.kb.packs
    ]
    session.screen.table(["Pack", "Rules", "From"], rows)


@topic.command("load", "FILE")
def load(session: Session, text: str) -> None:
    """Load a pack from a file or module, or by its name.

    It replaces a loaded pack of the same name.
    """
    _load(session, _path(text), replacing=None)


@topic.command("reload", "[PACK]")
def reload(session: Session, text: str) -> None:
    """Read your packs again, after editing them.

    If a file now has a mistake, its rules stay as they were.
    """
    loaded = {pack.name for pack in session.advisor.kb.packs}
    mine = {name: spec for name, spec in session.sources.items() if name in loaded}
    wanted = {name: spec for name, spec in mine.items() if text in ("", name, spec)}
    if not wanted:
        raise ReplError(
            f"no such pack of yours is loaded{did_you_mean(text, mine) or '; use load'}"
        )
    for name, spec in wanted.items():
        _load(session, spec, replacing=name)


@topic.command("unload", "PACK")
def unload(session: Session, text: str) -> None:
    """Remove a pack, and all that it concluded."""
    session.change(f"unloaded {text}", lambda advisor: advisor.kb.unload(text))


@topic.command("open", "SAVE")
def open_(session: Session, text: str) -> None:
    """Move on to another save, and see what changed.

    Goals, vetoes, packs and what you told stay. `why N` tells why a plan came or went.
    """
    if session.client:
        raise ReplError("this session follows a server; `end turn` moves on")
    try:
        game = load_game(_path(text), session.advisor.game.player.name, data_dir=session.data_dir)
    except NotFound:  # it is another game altogether
        game = load_game(_path(text), data_dir=session.data_dir)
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


@topic.command("profile", "[PACK]")
def profile(session: Session, text: str) -> None:
    """Show the costliest rules, or all those of one pack."""
    entries = session.advisor.kb.profile()
    shown = [each for each in entries if each.rule.pack == text] if text else entries[:_COSTLIEST]
    if not shown:
        raise ReplError(
            f"no pack {text!r} has rules{did_you_mean(text, {e.rule.pack for e in entries})}"
        )
    rows: list[list[Cell]] = [
        [
            f"{each.rule.pack}.{each.rule.name}",
            each.matches,
            each.runs,
            round(each.seconds * 1000, 1),
        ]
        for each in shown
    ]
    session.screen.table(["Rule", "Matches", "Runs", "ms"], rows)
    spent, known = sum(each.seconds for each in entries) * 1000, len(session.advisor.kb)
    session.screen.note(
        f"{len(entries)} rules have taken {spent:.0f} ms; {known:,} facts are believed."
    )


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
    if (agent := session.agent) is None:
        raise ReplError(_NOT_LIVE)
    if text == "all":
        chosen = session.chosen()
        actions = [action for action in session.plans() if action in chosen]
    else:
        actions = [action_of(session, text)]
    session.unsettle()
    for action in actions:
        session.follow_server()
        if text == "all" and facts.Plan(action) not in session.advisor.kb:
            session.screen.note(f"No longer planned: {action}")
            continue
        decision = agent.carry_out(action)
        if decision.failure:
            session.screen.say(f"Failed: {action}: {decision.failure}", style="red")
        else:
            session.screen.say(
                f"{'Ordered' if decision.outcomes else 'No order to give'}: {action}"
            )


@topic.command("end turn")
def end_turn(session: Session, text: str) -> None:
    """In a live game, end our turn and wait for the next."""
    if (client := session.client) is None:
        raise ReplError(_NOT_LIVE)
    before = session.plans()
    client.messages()
    going_on = client.end_turn()
    session.follow_server()
    session.screen.say(session.headline() if going_on else "The game is over.", style="bold")
    for message in client.messages():
        session.screen.note(message.text)
    session.show_changes(before, session.plans())


def _path(text: str) -> str:
    """A file's name as a shell would have passed it."""
    bare = text[1:-1] if text[0] == text[-1] and text[0] in "\"'" else text
    return str(Path(bare).expanduser()) if bare.startswith("~") else bare


def _load(session: Session, spec: str, replacing: str | None) -> None:
    built_in = getattr(rules, spec, None)
    pack = built_in if isinstance(built_in, engine.Pack) else load_pack(spec)

    def take(advisor: Advisor) -> None:
        advisor.kb.load(pack)
        if replacing not in (None, pack.name):
            advisor.kb.unload(replacing)

    count = len(pack.rules)
    session.change(f"loaded {pack.name}, with {count} rule{'s' * (count != 1)}", take)
    if pack is not built_in:
        session.sources[pack.name] = spec
