"""REPL commands that list, load and time packs."""

from freeciv_tms import engine, rules
from freeciv_tms._hints import did_you_mean
from freeciv_tms.advisor import Advisor
from freeciv_tms.cli._repl.commands import Topic
from freeciv_tms.cli._repl.screen import Cell
from freeciv_tms.cli._repl.session import ReplError, Session
from freeciv_tms.cli._repl.subjects import path_of
from freeciv_tms.cli._shared.plugins import load_pack

topic = Topic("Packs")

_COSTLIEST = 15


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
    _load(session, path_of(text), replacing=None)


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
