"""REPL commands that list, load, tune and time packs."""

import attrs

from freeciv_tms import engine, rules
from freeciv_tms._hints import did_you_mean
from freeciv_tms.advisor import Advisor, Plugin, load_plugin
from freeciv_tms.cli._repl.commands import Topic
from freeciv_tms.cli._repl.session import ReplError, Session, Source
from freeciv_tms.cli._repl.subjects import path_of
from freeciv_tms.cli._shared.screen import Cell
from freeciv_tms.cli._shared.settings import HEADINGS, row, settings_about
from freeciv_tms.cli._shared.setup import tuning

topic = Topic("Packs")

_COSTLIEST = 15


@topic.command("packs")
def packs(session: Session, text: str) -> None:
    """List the loaded packs."""
    specs = {name: source.spec for name, source in session.sources.items()}
    rows: list[list[Cell]] = [
        [pack.name, len(pack.rules), specs.get(pack.name, "built in")]
        for pack in session.advisor.kb.packs
    ]
    session.screen.table(["Pack", "Rules", "From"], rows)


@topic.command("load", "FILE")
def load(session: Session, text: str) -> None:
    """Load a pack or plug-in from a file or module, or by its name.

    It replaces a loaded pack of the same name.
    """
    _load(session, path_of(text), replacing=None)


@topic.command("reload", "[PACK]")
def reload(session: Session, text: str) -> None:
    """Read your packs again, after editing them.

    If a file now has a mistake, its rules stay as they were. Vetoes and settings stay, and rules
    that were left out stay out.
    """
    loaded = {pack.name for pack in session.advisor.kb.packs}
    mine = {name: source.spec for name, source in session.sources.items() if name in loaded}
    wanted = {name: spec for name, spec in mine.items() if text in ("", name, spec)}
    if not wanted:
        raise ReplError(
            f"no such pack of yours is loaded{did_you_mean(text, mine) or '; use load'}"
        )
    for name, spec in wanted.items():
        _load(session, spec, replacing=name)


@topic.command("unload", "PACK[.RULE]")
def unload(session: Session, text: str) -> None:
    """Remove a pack or one rule, and all that it concluded."""
    session.change(f"unloaded {text}", lambda advisor: advisor.unload(text))


@topic.command("settings", "[WORD]")
def settings(session: Session, text: str) -> None:
    """List the settings, or those that mention a word."""
    found = settings_about(session.advisor, text)
    session.screen.table(HEADINGS, [row(*each) for each in found.items()])


@topic.command("tune", "SETTING VALUE")
def tune(session: Session, text: str) -> None:
    """Change a setting, as in tune basics.horizon 40."""
    name, value = tuning(text if "=" in text else "=".join(text.split()))
    session.change(f"set {name} to {value}", lambda advisor: advisor.tune(name, value))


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
    plugin = Plugin(built_in) if isinstance(built_in, engine.Pack) else load_plugin(spec)
    left_out = _left_out(session, replacing) if replacing else set()
    pack = plugin.pack.without(*(rule.name for rule in plugin.pack.rules if rule.name in left_out))

    def take(advisor: Advisor) -> None:
        advisor.load(attrs.evolve(plugin, pack=pack))
        if replacing not in (None, pack.name):
            advisor.unload(replacing)

    count = len(pack.rules)
    session.change(f"loaded {pack.name}, with {count} rule{'s' * (count != 1)}", take)
    if plugin.pack is not built_in:
        session.sources[pack.name] = Source(spec, plugin)


def _left_out(session: Session, name: str) -> set[str]:
    """The rules of a user's pack that were read and are not loaded."""
    loaded = next(pack for pack in session.advisor.kb.packs if pack.name == name)
    read = session.sources[name].plugin.pack
    return {rule.name for rule in read.rules} - {rule.name for rule in loaded.rules}
