"""The file in which a game's decisions and their reasons are kept."""

import json
import sys
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Literal, Self, TextIO

import click

from freeciv_tms._errors import Error
from freeciv_tms.advisor import Proposal
from freeciv_tms.agent import Agent, Decision
from freeciv_tms.cli._shared.counsel import Counsel
from freeciv_tms.cli._shared.terminal import printable
from freeciv_tms.facts import Action


class Log:
    """The decisions, written as they are made. An old log is kept until there is a new one."""

    def __init__(self, path: str | None) -> None:
        self._path, self._is_data = path, str(path).endswith(".jsonl")
        self._file: TextIO | None = None
        if path not in (None, "-"):
            self._open("a").close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        if self._file is None:
            return
        self._file.close()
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
        if self._path is None:
            with tempfile.NamedTemporaryFile(prefix="tms-", suffix=".log", delete=False) as fresh:
                self._path = fresh.name
        if self._file is None and self._path != "-":
            self._file = self._open("w")
        lines = (json.dumps(d.to_json()) if self._is_data else printable(say(d)) for d in decisions)
        file = self._file or sys.stderr
        file.writelines(f"{line}\n" for line in lines)
        file.flush()

    def _open(self, mode: Literal["a", "w"]) -> TextIO:
        try:
            return Path(str(self._path)).open(mode, encoding="utf-8")
        except OSError as error:
            raise Error(f"cannot write the log to {self._path}: {error.strerror}") from None


def _in_words(agent: Agent, decision: Decision, plan: Proposal) -> str:
    counsel = Counsel(agent.advisor)
    failure = counsel.words.text(decision.failure, about=[plan.action])
    order, reason = counsel.words.action(plan.action), counsel.reason(plan)
    return f"turn {decision.turn}: {order}. {reason}" + f" Failed: {failure}" * bool(failure)
