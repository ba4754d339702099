"""The file in which a game's decisions and their reasons are kept."""

import json
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Literal, Self, TextIO

import click

from freeciv_tms._errors import Error
from freeciv_tms.agent import Decision
from freeciv_tms.cli._shared.terminal import printable


class Log:
    """The decisions, written as they are made. An old log is kept until there is a new one."""

    def __init__(self, path: str | None) -> None:
        self._path = path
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

    def write(self, decisions: Iterable[Decision]) -> None:
        if self._path is None:
            with tempfile.NamedTemporaryFile(prefix="tms-", suffix=".log", delete=False) as fresh:
                self._path = fresh.name
        if self._file is None and self._path != "-":
            self._file = self._open("w")
        as_data = self._path.endswith(".jsonl")
        lines = (json.dumps(each.to_json()) if as_data else printable(each) for each in decisions)
        file = self._file or sys.stderr
        file.writelines(f"{line}\n" for line in lines)
        file.flush()

    def _open(self, mode: Literal["a", "w"]) -> TextIO:
        try:
            return Path(str(self._path)).open(mode, encoding="utf-8")
        except OSError as error:
            raise Error(f"cannot write the log to {self._path}: {error.strerror}") from None
