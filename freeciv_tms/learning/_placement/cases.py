"""Cases, and the library that keeps them from one game to the next.

A case is one decision, not a whole game or city (Hinrichs and Forbus 2007, section 1.3). Its
statements are plain expressions over text and numbers, so that a library survives JSON unchanged.
"""

from collections.abc import Hashable, Iterable, Iterator
from functools import cached_property
from typing import Any

import attrs
from attrs.validators import instance_of, optional

from freeciv_tms._storage import StorageError, StrPath, read_document, write_document
from freeciv_tms.learning._analogy.descriptions import AnalogyError, Description

FORMAT, VERSION = "freeciv-tms case library", 1


def plain(value: Any) -> Hashable:
    """The value with JSON's lists as tuples. Refuses what JSON would not give back."""
    if isinstance(value, list | tuple):
        return tuple(map(plain, value))
    if not isinstance(value, str | int | float):
        raise AnalogyError(f"a case holds only text, numbers and tuples of them, not {value!r}")
    return value


def statements(values: Iterable[Any]) -> tuple[Hashable, ...]:
    result = tuple(map(plain, values))
    for each in result:
        if not (isinstance(each, tuple) and each and isinstance(each[0], str)):
            raise AnalogyError(f"{each!r} is not a statement like ('works', 'Ur', (3, 4))")
    return result


@attrs.frozen(kw_only=True, eq=True, cache_hash=True)
class Case:
    """One decision of a `task`, with snapshots of the situation `before` and `after` it.

    `choice` is the entity that was chosen, and `value` what it was credited with.
    """

    task: str = attrs.field(validator=instance_of(str))
    title: str = attrs.field(validator=instance_of(str))
    before: tuple[Hashable, ...] = attrs.field(converter=statements, repr=False)
    after: tuple[Hashable, ...] = attrs.field(converter=statements, repr=False)
    choice: Hashable = attrs.field(converter=plain)
    value: int = attrs.field(validator=instance_of(int))
    succeeded: bool = attrs.field(validator=instance_of(bool))

    @cached_property
    def description(self) -> Description:
        """The situation before the decision, ready to be matched."""
        return Description(self.before)

    @cached_property
    def features(self) -> tuple[str, ...]:
        """The attributes that the chosen entity had, in alphabetical order."""
        pairs = (each for each in self.before if isinstance(each, tuple) and len(each) == 2)
        return tuple(sorted(name for name, entity in pairs if entity == self.choice))


@attrs.frozen
class LearningGoal:
    """Something to find out: the "effects" of a task, or the "range" of a quantity.

    A range holds the `least` and `greatest` values seen since it was posted.
    """

    kind: str = attrs.field(validator=attrs.validators.in_(("effects", "range")))
    subject: str = attrs.field(validator=instance_of(str))
    least: int | None = attrs.field(default=None, validator=optional(instance_of(int)))
    greatest: int | None = attrs.field(default=None, validator=optional(instance_of(int)))


class CaseLibrary:
    """All that outlasts a game: cases by task and outcome, learning goals, and the games' scores.

    `goals` and `scores` are lists that a learner keeps up.
    """

    def __init__(self, cases: Iterable[Case] = ()) -> None:
        self._cases = list(cases)
        self.goals: list[LearningGoal] = []
        self.scores: list[float] = []

    def __repr__(self) -> str:
        return f"<CaseLibrary: {len(self)} cases from {len(self.scores)} finished games>"

    def __iter__(self) -> Iterator[Case]:
        return iter(self._cases)

    def __len__(self) -> int:
        return len(self._cases)

    def add(self, case: Case) -> None:
        """File a case under its task and outcome."""
        self._cases.append(case)

    def successes(self, task: str) -> list[Case]:
        """The task's successful cases, oldest first."""
        return [case for case in self._cases if case.task == task and case.succeeded]

    def failures(self, task: str) -> list[Case]:
        """The task's failed cases, oldest first."""
        return [case for case in self._cases if case.task == task and not case.succeeded]

    def save(self, path: StrPath) -> None:
        """Write the library as JSON. The file is replaced whole or not at all."""
        body = {
            "cases": [attrs.asdict(case) for case in self._cases],
            "goals": [attrs.asdict(goal) for goal in self.goals],
            "scores": self.scores,
        }
        write_document(path, FORMAT, VERSION, body)

    @classmethod
    def load(cls, path: StrPath) -> "CaseLibrary":
        """Read a library that this release, or an earlier one, saved."""
        document = read_document(path, FORMAT, VERSION)
        try:
            library = cls(Case(**fields) for fields in document["cases"])
            library.goals = [LearningGoal(**fields) for fields in document["goals"]]
            library.scores = [float(score) for score in document["scores"]]
        except KeyError as error:
            raise StorageError(f"{path}: is a damaged case library: it lacks {error}") from error
        except (TypeError, ValueError, RecursionError) as error:
            raise StorageError(f"{path}: is a damaged case library: {error.args[0]}") from error
        return library
