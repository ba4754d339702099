"""The file in which a game's decisions and their reasons are kept."""

import contextlib
import json
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, Self, TextIO

import click

from freeciv_tms._errors import Error
from freeciv_tms._storage import write_atomically
from freeciv_tms.advisor import Proposal
from freeciv_tms.agent import Agent, Decision
from freeciv_tms.cli._shared.counsel import Counsel
from freeciv_tms.cli._shared.terminal import printable
from freeciv_tms.cli._words import outcome
from freeciv_tms.facts import Action


class Log:
    """The decisions, written as they are made. An old log is kept until there is a new one."""

    def __init__(self, path: str | None) -> None:
        self._path, self._is_data = path, str(path).endswith(".jsonl")
        self._begun = False
        self._file: TextIO | None = None
        if path not in (None, "-"):
            with self._writing():
                self._file = self._open()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        if self._file is None:
            return
        with contextlib.suppress(OSError):  # what it still holds has failed once, and been reported
            self._file.close()
        if not self._begun:
            return
        where = f"The decisions and their reasons are in {self._path}"
        if isinstance(error, Error):
            raise Error(f"{error}\n{where}") from error
        click.echo(where, err=True)

    def play_turn(self, agent: Agent) -> list[Decision]:
        """Have the agent play its turn, and write down what it decides."""
        said: dict[Action, str] = {}

        def note(decision: Decision, plan: Proposal) -> None:
            said[plan.action] = _in_words(agent, decision, plan)

        decisions = agent.play_turn(on_decision=None if self._is_data else note)
        self.write(decisions, lambda decision: said[decision.action])
        return decisions

    def write(self, decisions: Iterable[Decision], say: Callable[[Decision], str] = str) -> None:
        self._add(json.dumps(d.to_json()) if self._is_data else say(d) for d in decisions)

    def conclude(self, result: dict[str, Any], words: str) -> None:
        """Write down how the game stands at the end."""
        self._add([json.dumps({"type": "Result", **result}) if self._is_data else words])

    def _add(self, lines: Iterable[str]) -> None:
        if self._path is None:
            with tempfile.NamedTemporaryFile(prefix="tms-", suffix=".log", delete=False) as fresh:
                self._path = fresh.name
        text = "".join(f"{printable(line)}\n" for line in lines)
        with self._writing():
            if not self._begun and self._path != "-" and Path(self._path).is_file():
                if self._file:
                    self._file.close()
                write_atomically(self._path, text)
                self._file = self._open()
            else:
                print(text, end="", file=self._file or sys.stderr, flush=True)
        self._begun = True

    def _open(self) -> TextIO:
        return Path(str(self._path)).open("a", encoding="utf-8")

    @contextlib.contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise Error(f"cannot write the log to {self._path}: {error.strerror}") from None


def _in_words(agent: Agent, decision: Decision, plan: Proposal) -> str:
    counsel = Counsel(agent.advisor)
    failure = counsel.words.text(decision.failure, about=[plan.action])
    order, reason = counsel.words.action(plan.action), counsel.reason(plan)
    if effect := outcome(plan):
        order += f" ({effect})"
    return f"turn {decision.turn}: {order}. {reason}" + f" Failed: {failure}" * bool(failure)
