"""What an experiment is: options, the trials that they call for, and a report on the results.

An experiment is a frozen value and a trial's figures depend on nothing else, so a trial can run
on any machine, and its stored result is as good as running it again.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

import attrs

from freeciv_tms._errors import Error

if TYPE_CHECKING:
    from matplotlib.figure import Figure

T = TypeVar("T")


class LabError(Error, ValueError):
    """An experiment cannot be run as asked."""


def option(default: T, help: str, *, least: float | None = None, shapes_trials: bool = True) -> T:
    """A field of an experiment, which is also a flag of its command.

    `least` is the lowest value allowed. Stored results are reused only under equal options; say
    `shapes_trials=False` for one that only selects trials or affects the report.
    """

    def check(experiment: object, field: "attrs.Attribute[Any]", value: Any) -> None:
        if least is not None and value is not None and not value >= least:
            raise LabError(f"{field.name} must be at least {least}, not {value}")

    metadata = {"help": help, "shapes_trials": shapes_trials}
    return attrs.field(default=default, validator=check, metadata=metadata)


@attrs.frozen
class Trial:
    """One piece of work: a game from a `seed`, or a `source` file or folder, under one `arm`."""

    seed: int = 0
    arm: str = ""
    source: Path | None = None

    def __str__(self) -> str:
        case = str(self.source) if self.source else f"seed {self.seed}"
        return f"{case}, {self.arm}" if self.arm else case


@attrs.frozen
class Result:
    """How a trial ended: with its `figures`, or with none and the `error` that it crashed on."""

    trial: Trial
    figures: Mapping[str, Any]
    error: str | None = None


@attrs.frozen
class Table:
    """Figures laid out for reading. Each cell is shown as `str` gives it."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[object]]


@attrs.frozen
class Report:
    """What an experiment found: `figures` as JSON for programs, `tables` and `notes` for people."""

    figures: Mapping[str, Any]
    tables: Sequence[Table] = ()
    notes: Sequence[str] = ()


class Experiment(ABC):
    """A question that games can answer.

    A subclass is an `attrs.frozen(kw_only=True)` class whose fields are made by `option` and whose
    docstring is its command's help. `name` names it, and `games` is how many seeds it plays unless
    told otherwise.
    """

    name: ClassVar[str]
    games: ClassVar[int] = 30

    def trials(self, seeds: range) -> Sequence[Trial]:
        """The work to be done: by default, one trial for each seed."""
        return [Trial(seed) for seed in seeds]

    @abstractmethod
    def run(self, trial: Trial) -> Mapping[str, Any]:
        """Do one trial, on a worker, and return its figures as JSON data."""

    @abstractmethod
    def report(self, results: Sequence[Result]) -> Report:
        """Sum up the results. Crashed trials are among them; at least one trial has not crashed."""

    @abstractmethod
    def plot(self, results: Sequence[Result], report: Report, figure: "Figure") -> None:
        """Draw the findings on an empty matplotlib figure."""
