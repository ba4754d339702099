"""The REPL's table of commands. A command's docstring is its help."""

import inspect
import re
from collections.abc import Callable
from typing import NamedTuple

from freeciv_tms._hints import did_you_mean
from freeciv_tms.cli._repl.session import ReplError, Session

Handler = Callable[[Session, str], None]

_PATTERNS = """\
Anything else is a pattern, written as facts print. Names in lower case are variables:

  CitySize(city, n), n > 5
  PlanBenefit(action, n, "science"), n > 2
  CityAt(city, _), not HasBuilding(city, "Barracks")

Results are numbered, and N stands for one of the last list. A PLAN is such a number, an action
such as Build("Tver", "Temple"), or Temple in Tver. help NAME tells more of a command or a fact.
Tab completes, and quit or Ctrl-D leaves."""


class Command(NamedTuple):
    """`arguments` is how help shows them. Any in brackets may be left out."""

    name: str
    arguments: str
    handler: Handler

    @property
    def usage(self) -> str:
        return f"{self.name} {self.arguments}".strip()

    @property
    def help(self) -> str:
        return inspect.getdoc(self.handler) or ""


class Topic:
    """Commands that help lists together."""

    def __init__(self, title: str) -> None:
        self.title = title
        self.commands: list[Command] = []

    def command(self, name: str, arguments: str = "") -> Callable[[Handler], Handler]:
        def register(handler: Handler) -> Handler:
            self.commands.append(Command(name, arguments, handler))
            return handler

        return register


class Commands:
    """Finds the command that a line begins with, and hands it the rest."""

    def __init__(self, *topics: Topic, otherwise: Handler) -> None:
        self._topics, self._otherwise = topics, otherwise
        self.by_name = {command.name: command for topic in topics for command in topic.commands}
        self.by_name["help"] = Command("help", "[NAME]", self._help)

    def split(self, line: str) -> tuple[Command | None, str]:
        """The command, with "why not" ahead of "why", and its arguments."""
        for name in sorted(self.by_name, key=len, reverse=True):
            words = r"[\s_-]*".join(name.split())
            if found := re.match(rf"{words}(\s+|$)", line, re.IGNORECASE):
                return self.by_name[name], line[found.end() :]
        return None, line

    def run(self, session: Session, line: str) -> None:
        line = "help" if line == "?" else line
        command, text = (None, line) if line in session.vocabulary() else self.split(line)
        if command is None:
            self._as_pattern(session, line)
        elif text and not command.arguments:
            raise ReplError(f"{command.name} takes nothing after it")
        elif not text and command.arguments[:1] not in ("", "["):
            raise ReplError(f"that needs more: {command.usage}")
        else:
            command.handler(session, text)

    def _as_pattern(self, session: Session, line: str) -> None:
        known, words = session.vocabulary(), line.split()
        if line in known or re.match(r"(not\s+)?[\w.]+\s*[(=<>!]|\(", line):
            self._otherwise(session, line)
            return
        names = [*self.by_name, "quit", *known]
        hint = did_you_mean(" ".join(words[:2]), [n for n in names if " " in n], cutoff=0.8)
        hint = hint or did_you_mean(words[0], self.by_name, cutoff=0.85)
        hint = hint or did_you_mean(words[0], names) or "; help lists them"
        raise ReplError(f"there is no command {words[0]!r}{hint}")

    def _help(self, session: Session, text: str) -> None:
        """List the commands, or tell of one command or fact."""
        screen, known = session.screen, session.vocabulary()
        if text in known:
            screen.say(session.reader().signature(text), style="bold")
            screen.say(inspect.getdoc(known[text]) or "")
        elif command := self.split(text)[0]:
            screen.say(command.usage, style="bold")
            screen.say(command.help)
        elif text:
            hint = did_you_mean(text, [*self.by_name, *known])
            raise ReplError(f"there is no command or fact {text!r}{hint}")
        else:
            for topic in self._topics:
                screen.say(topic.title, style="bold")
                for each in topic.commands:
                    screen.say(f"  {each.usage:<22} {each.help.splitlines()[0]}")
            screen.say(f"\n{_PATTERNS}")
