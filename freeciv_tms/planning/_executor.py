"""Carrying out plans over many turns.

Each owner (a unit, a city, any hashable name) has at most one intention. The executor sends nothing
itself: it hands out the steps that are due, and the caller does them and updates the knowledge
base. No step is handed out after one of its premises has gone.
"""

import typing
from collections.abc import Hashable, Iterable, Mapping
from types import MappingProxyType
from typing import Any, Generic

import attrs

from freeciv_tms.engine import Fact, KnowledgeBase, Not
from freeciv_tms.planning._contexts import GameContext, Literal, State, World
from freeciv_tms.planning._domain import Domain
from freeciv_tms.planning._steps import DoCallback, DoPlan, PlanningError, Provided, Step

MAX_DEFERRALS = 100  # in a row, with neither a step nor a wait between them


class Intention:
    """A task that has been taken up, and how it stands."""

    def __init__(self, task: object, provided: tuple[Literal, ...]) -> None:
        self._task = task
        self._provided = provided
        self._steps: list[Step] | None = None  # None: to be planned, or planned again
        self._refused: list[object] = []
        self._status: typing.Literal["running", "done", "dropped"] = "running"
        self._setback: str | None = None

    def __repr__(self) -> str:
        return f"<Intention {self.task!r}: {self.status}>"

    @property
    def task(self) -> Any:
        """What is to be done."""
        return self._task

    @property
    def status(self) -> typing.Literal["running", "done", "dropped"]:
        """It is dropped when it is cancelled or replaced, or when no plan is left."""
        return self._status

    @property
    def steps(self) -> tuple[Step, ...]:
        """What remains of the plan."""
        return tuple(self._steps or ())

    @property
    def setback(self) -> str | None:
        """Why it was last planned afresh, or dropped."""
        return self._setback

    def _reconsider(self, setback: str) -> None:
        self._steps, self._setback = None, setback

    def _end(self) -> None:
        """It is done if its plan has run out, and dropped if it has none."""
        self._status = "dropped" if self._steps is None else "done"
        if self._steps is None and self._setback is None:
            self._setback = f"{self.task!r} has no plan"


class Executor(Generic[World]):
    """Runs the plans of one domain against one knowledge base. Methods see `world` as theirs."""

    def __init__(self, domain: Domain[World], kb: KnowledgeBase, *, world: Any = None) -> None:
        self._domain = domain
        self._kb = kb
        self._world: World = world
        self._intentions: dict[Hashable, Intention] = {}
        self._seen: dict[int, set[Fact]] = {}

    @property
    def intentions(self) -> Mapping[Hashable, Intention]:
        """The running intentions, by owner, in the order in which they were taken up."""
        return MappingProxyType(self._intentions)

    def start(
        self, owner: Hashable, task: object, *, provided: Iterable[Literal] = ()
    ) -> Intention:
        """Give the owner a task, for as long as the `provided` premises hold.

        If it has that very task already, it carries on; any other is dropped.
        """
        intention = self._intentions.get(owner)
        premises = tuple(provided)
        if intention is None or (intention.task, intention._provided) != (task, premises):
            self.cancel(owner)
            intention = self._intentions[owner] = Intention(task, premises)
        return intention

    def cancel(self, owner: Hashable) -> None:
        """Drop the owner's intention, if it has one."""
        if intention := self._intentions.pop(owner, None):
            intention._reconsider("it was cancelled")
            intention._end()

    def refused(self, owner: Hashable, step: Step) -> None:
        """Report that a step from the last `advance` failed. The task is replanned without it."""
        if intention := self._intentions.get(owner):
            intention._refused.append(step.action)
            intention._reconsider(f"{step.action!r} was refused")

    def advance(self) -> list[tuple[Hashable, Step]]:
        """The steps that are due now, with their owners. Do them, update the facts, and ask again.

        Each plan runs up to its next `DoPlan` or `DoCallback`, which waits for the next call so as
        to see what the steps did. An empty answer means that every plan is waiting or over.
        """
        game = GameContext(self._kb, self._world, self._domain._fetchers)
        self._notice_events(game)
        for owner, intention in list(self._intentions.items()):
            if setback := upset(intention.steps, game):
                intention._reconsider(setback)
            self._prepare(intention, game)
            if intention.status != "running":
                del self._intentions[owner]
        # Only now do steps leave their plans, so a method that raises loses nobody's.
        return [
            (owner, step)
            for owner, intention in self._intentions.items()
            for step in self._hand_out(intention._steps or [], game)
        ]

    def _notice_events(self, game: GameContext[World]) -> None:
        for index, (pattern, trigger) in enumerate(self._domain._triggers):
            facts, seen = game.query(pattern), self._seen.get(index, ())
            self._seen[index] = set(facts)
            for fact in facts:
                if fact not in seen and (task := trigger(fact)) is not None:
                    if task in self._intentions:
                        self._intentions[task]._reconsider(f"{fact!r} came about")
                    self.start(task, task)

    def _prepare(self, intention: Intention, game: GameContext[World]) -> None:
        """Plan until the intention opens with a primitive, has to wait, or is over."""
        search, afresh = self._domain._search, False
        for _ in range(MAX_DEFERRALS):
            if intention._steps is None and not afresh:
                afresh = True
                tasks = (Provided(*intention._provided), intention.task)
                intention._steps = search(game, tasks, Step(None), intention._refused)
            if not intention._steps:
                intention._end()
                return
            first = intention._steps[0]
            if not is_deferred(first) or (subtasks := resumed(first.action, game)) is None:
                return
            steps = search(game, subtasks, first, intention._refused)
            if steps is None:
                intention._reconsider(f"{subtasks[0]!r} has no plan")
            else:
                intention._steps[:1] = steps
        raise PlanningError(
            f"{intention.task!r} defers itself without end; put a step or a DoCallback that has"
            " to wait before its DoPlan"
        )

    def _hand_out(self, steps: list[Step], game: GameContext[World]) -> list[Step]:
        """Take the leading primitives off the plan, and release the premises that they undo."""
        count = next((index for index, step in enumerate(steps) if is_deferred(step)), len(steps))
        due, steps[:] = steps[:count], steps[count:]
        effects = [effect for step in due for effect in step.effects]
        if effects and steps:
            after = State(game, self._domain._functional)._after(effects)
            steps[:] = [
                attrs.evolve(step, premises=tuple(filter(after.holds, step.premises)))
                for step in steps
            ]
        return due


def is_deferred(step: Step) -> bool:
    return isinstance(step.action, DoPlan | DoCallback)


def resumed(action: DoPlan | DoCallback, game: GameContext[Any]) -> tuple[object, ...] | None:
    """The subtasks that a deferred step stands for now, or None while it has to wait."""
    if isinstance(action, DoPlan):
        return (action.task,)
    if not game.holds(action.condition):
        return None
    if action.then is None:
        return ()
    condition = action.condition
    return tuple(action.then(condition if isinstance(condition, Not) else game.query(condition)[0]))


def upset(steps: tuple[Step, ...], game: GameContext[Any]) -> str | None:
    """What has happened to the reasons for these steps, if anything has."""
    for premise in dict.fromkeys(premise for step in steps for premise in step.premises):
        if not game.holds(premise):
            return f"{premise!r} no longer holds"
    for watched in dict.fromkeys(watched for step in steps for watched in step._watched):
        if watched.seen != frozenset(game.query(watched.pattern)):
            return f"{watched.pattern!r} has changed"
    return None
