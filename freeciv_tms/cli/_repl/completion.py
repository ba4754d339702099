"""Tab completion in the REPL: commands, facts, and whatever names fit where the cursor is."""

import re
from collections.abc import Iterable, Iterator

import attrs
from prompt_toolkit.completion import CompleteEvent, Completer, Completion, PathCompleter
from prompt_toolkit.document import Document

from freeciv_tms.cli._repl.commands import Command, Commands
from freeciv_tms.cli._repl.patterns import FUNCTIONS
from freeciv_tms.cli._repl.session import Session
from freeciv_tms.cli._shared.names import names_for
from freeciv_tms.cli._shared.terminal import printable

_TOKEN = re.compile(r""""(?:[^"\\]|\\.)*"?|'(?:[^'\\]|\\.)*'?|\w*\(|\w+|\S""")


class Completions(Completer):
    """Offers what the command at hand takes, going by the words of its usage."""

    def __init__(self, session: Session, commands: Commands) -> None:
        self._session, self._commands = session, commands

    def get_completions(
        self, document: Document, complete_event: CompleteEvent
    ) -> Iterator[Completion]:
        line = document.text_before_cursor.lstrip()
        command, text = self._commands.split(line)
        if "(" not in line:
            for name, each in self._commands.by_name.items():
                if name.startswith(line):
                    yield Completion(name, -len(line), display_meta=each.help.splitlines()[0])
        if command is None or "(" in text:
            yield from self._in_pattern(text)
        elif line != command.name and re.search("FILE|SAVE|DECIDER", command.arguments):
            yield from PathCompleter(expanduser=True).get_completions(
                Document(text), complete_event
            )
        elif line != command.name:
            yield from self._arguments(command, text)

    def _arguments(self, command: Command, text: str) -> Iterator[Completion]:
        advisor, wanted = self._session.advisor, command.arguments
        ruleset, cities = advisor.game.ruleset, [advisor.city(id) for id in advisor.game.cities]
        if command.name == "goal":
            *done, typed = text.split(" ", 2)
            yield from _starting(
                typed, [("growth", "shield", "gold", "science"), (), cities][len(done)]
            )
        elif command.name in ("tune", "settings"):
            yield from _starting(text, [setting.name for setting in advisor.settings])
        elif command.name == "unload" and "." in text:
            rules = (rule for pack in advisor.kb.packs for rule in pack.rules)
            yield from _starting(text, [f"{rule.pack}.{rule.name}" for rule in rules])
        elif command.name == "help":
            yield from _starting(text, [*self._commands.by_name, *self._session.vocabulary()])
        elif "PLAN" in wanted and " in " in text:
            yield from _starting(text.partition(" in ")[2], cities)
        else:
            yield from _starting(text, cities * ("CITY" in wanted))
            yield from _starting(
                text, [pack.name for pack in advisor.kb.packs] * ("PACK" in wanted)
            )
            if "PLAN" in wanted:
                items = [f"{name} in " for name in (*ruleset.buildings, *ruleset.unit_types)]
                yield from _starting(
                    text, dict.fromkeys([*items, *ruleset.techs, *ruleset.governments])
                )
            if re.search("PLAN|FACT|PATTERN|QUERY", wanted):
                yield from self._in_pattern(text)

    def _in_pattern(self, text: str) -> Iterator[Completion]:
        """Inside a fact, the names that its field can hold; elsewhere, the facts."""
        known, reader = self._session.vocabulary(), self._session.reader()
        tokens = _TOKEN.findall(text)
        typed = (
            tokens.pop() if tokens and text.endswith(tokens[-1]) and _is_word(tokens[-1]) else ""
        )
        name, place = _open_call(tokens)
        fields = attrs.fields(known[name]) if name in known else ()
        names = (
            names_for(fields[place], self._session.advisor.game) if place < len(fields) else None
        )
        for each in names or ():
            if each.casefold().startswith(typed.lstrip("\"'").casefold()):
                yield Completion(repr(each), -len(typed), display=printable(each))
        if names is None and typed:
            for each in sorted([*known, *FUNCTIONS]):
                if each.casefold().startswith(typed.casefold()):
                    shown = reader.signature(each) if each in known else each
                    yield Completion(f"{each}(", -len(typed), display=shown)


def _starting(typed: str, names: Iterable[str]) -> Iterator[Completion]:
    for name in names:
        if name.casefold().startswith(typed.casefold()):
            yield Completion(printable(name), -len(typed))


def _is_word(token: str) -> bool:
    return token[0] in "\"'" or token.isidentifier()


def _open_call(tokens: list[str]) -> tuple[str, int]:
    """The innermost call that is still open, and which of its arguments comes next."""
    calls = [("", 0)]
    for token in tokens:
        if token.endswith("(") and token[0] not in "\"'":
            calls.append((token[:-1], 0))
        elif token == ")" and len(calls) > 1:
            calls.pop()
        elif token == ",":
            calls[-1] = calls[-1][0], calls[-1][1] + 1
    return calls[-1]
