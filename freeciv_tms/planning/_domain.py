"""A planning domain, and the SHOP search over it (Nau, Cao, Lotem and Muñoz-Avila 1999).

Tasks are planned in the order in which they will be done, so every method sees the state that it
will start from. The search is depth first: methods in the order of their definition, and each one's
alternatives in the order that it yields them. It keeps its own stack, so plans may be long.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

import attrs

from freeciv_tms.engine import Fact, KnowledgeBase, Not
from freeciv_tms.planning._contexts import F, Fetcher, GameContext, Literal, State, World
from freeciv_tms.planning._steps import (
    DoCallback,
    DoPlan,
    PlanningError,
    Provided,
    Step,
    Watch,
    Watched,
)

Task = TypeVar("Task")
Method = Callable[[State[World], Task], Iterable[Sequence[object]]]
Operator = Callable[[State[World], Task], Iterable[Literal] | None]
Trigger = Callable[[F], object]


class Agenda(NamedTuple):
    """The subtasks left of one method, then what is left of the methods around it."""

    tasks: Sequence[object]
    position: int
    scope: Step  # the reasons that each of these subtasks inherits
    outer: "Agenda | None"

    def rest(self) -> "Agenda | None":
        if self.position + 1 == len(self.tasks):
            return self.outer
        return Agenda(self.tasks, self.position + 1, self.scope, self.outer)


class Node(NamedTuple):
    """A point in the search."""

    state: State[Any]
    agenda: Agenda | None
    steps: tuple[Step, ...]


class Domain(Generic[World]):
    """The ways to do tasks. A task is any value, usually frozen attrs; its class picks the ways.

    In each `functional` class of fact the last field is fixed by the others, as a unit is at one
    tile: projecting a new value hides the old. A search that takes more than `limit` expansions
    raises `PlanningError`.
    """

    def __init__(self, *, functional: Collection[type[Fact]] = (), limit: int = 20_000) -> None:
        self._functional = frozenset(functional)
        self._limit = limit
        self._methods: dict[type, list[Method[World, Any]]] = {}
        self._operators: dict[type, Operator[World, Any]] = {}
        self._fetchers: dict[type, Fetcher] = {}
        self._triggers: list[tuple[Fact, Trigger[Any]]] = []

    def method(self, kind: type[Task]) -> Callable[[Method[World, Task]], Method[World, Task]]:
        """Decorate a way to do tasks of this class: it yields alternative lists of subtasks."""
        self._claim(kind, self._operators)

        def register(method: Method[World, Task]) -> Method[World, Task]:
            self._methods.setdefault(kind, []).append(method)
            return method

        return register

    def operator(
        self, kind: type[Task]
    ) -> Callable[[Operator[World, Task]], Operator[World, Task]]:
        """Decorate the model of a primitive task: it returns the effects, or None if it cannot be.

        An effect is a fact, or `Not(pattern)`.
        """
        self._claim(kind, self._operators, self._methods)

        def register(operator: Operator[World, Task]) -> Operator[World, Task]:
            self._operators[kind] = operator
            return operator

        return register

    def primitive(self, *kinds: type) -> None:
        """Declare primitive tasks that are always possible and whose effects nothing plans on."""
        for kind in kinds:
            self.operator(kind)(lambda state, task: ())

    def on_demand(
        self, kind: type[F]
    ) -> Callable[[Callable[[World, F], Iterable[F]]], Callable[[World, F], Iterable[F]]]:
        """Decorate the source of facts too many to keep in the knowledge base.

        It is given the world and the pattern asked for, once for each moment of the game.
        """

        def register(fetch: Callable[[World, F], Iterable[F]]) -> Callable[[World, F], Iterable[F]]:
            self._fetchers[kind] = fetch
            return fetch

        return register

    def on_event(self, pattern: F) -> Callable[[Trigger[F]], Trigger[F]]:
        """Decorate a function from a newly believed fact to the task that it calls for, or None.

        An executor takes that task up under its own name, or plans it afresh if it is under way.
        """

        def register(trigger: Trigger[F]) -> Trigger[F]:
            self._triggers.append((pattern, trigger))
            return trigger

        return register

    def plan(self, kb: KnowledgeBase, *tasks: object, world: Any = None) -> list[Step] | None:
        """The first plan that does the tasks in order, or None if there is none."""
        return self._search(GameContext(kb, world, self._fetchers), tasks, Step(None), ())

    def _claim(self, kind: type, *taken: Collection[type]) -> None:
        if not isinstance(kind, type):
            raise PlanningError("name the task's class, as in @domain.method(Settle)")
        if any(kind in each for each in taken):
            raise PlanningError(
                f"{kind.__name__} is defined already: a task has one operator, or else methods"
            )

    def _search(
        self,
        game: GameContext[World],
        tasks: Sequence[object],
        scope: Step,
        barred: Collection[object],
    ) -> list[Step] | None:
        agenda = Agenda(tasks, 0, scope, None) if tasks else None
        choices = [iter([Node(State(game, self._functional), agenda, ())])]
        for _ in range(self._limit):
            while (node := next(choices[-1], None)) is None:
                choices.pop()
                if not choices:
                    return None
            if node.agenda is None:
                return list(node.steps)
            choices.append(self._successors(node, node.agenda, barred))
        raise PlanningError(
            f"no plan for {tasks[-1]!r} within {self._limit} expansions: end the recursion in its"
            " methods, defer it with DoPlan, or raise the domain's limit"
        )

    def _successors(self, node: Node, agenda: Agenda, barred: Collection[object]) -> Iterator[Node]:
        task, scope = agenda.tasks[agenda.position], agenda.scope
        if isinstance(task, Provided | Watch):
            if guarded := guard(task, scope, node.state):
                yield node._replace(agenda=agenda._replace(scope=guarded).rest())
        elif type(task) in self._methods:
            inner, rest = attrs.evolve(scope, serves=(*scope.serves, task)), agenda.rest()
            for subtasks in self._decompositions(node.state, task):
                yield node._replace(agenda=Agenda(subtasks, 0, inner, rest) if subtasks else rest)
        elif task not in barred and (effects := self._effects(node.state, task)) is not None:
            step = attrs.evolve(scope, action=task, effects=effects)
            state = node.state._after(effects) if effects else node.state
            yield Node(state, agenda.rest(), (*node.steps, step))

    def _decompositions(self, state: State[World], task: object) -> Iterator[Sequence[object]]:
        for method in self._methods[type(task)]:
            for subtasks in method(state, task) or ():
                if not isinstance(subtasks, list | tuple):
                    raise PlanningError(
                        f"the method {method.__name__} gave {subtasks!r}; it must yield lists of"
                        " subtasks, as in `yield [first, second]`"
                    )
                yield subtasks

    def _effects(self, state: State[World], task: object) -> tuple[Literal, ...] | None:
        if isinstance(task, DoPlan | DoCallback):
            return ()
        operator = self._operators.get(type(task))
        if operator is None:
            raise PlanningError(f"{task!r} has neither a method nor an operator in this domain")
        if (answer := operator(state, task)) is None:
            return None
        effects = tuple(answer) if isinstance(answer, Iterable) else None
        if effects is None or not all(isinstance(each, Fact | Not) for each in effects):
            raise PlanningError(
                f"the operator {operator.__name__} gave {answer!r}; it must return a list of facts"
                " and Not(pattern)s, or None"
            )
        return effects


def guard(task: Provided | Watch, scope: Step, state: State[Any]) -> Step | None:
    """The scope with one more thing to keep an eye on, or None if a premise does not hold."""
    game = state._game
    if isinstance(task, Watch):
        watched = Watched(task.pattern, frozenset(game.query(task.pattern)))
        return attrs.evolve(scope, watched=(*scope._watched, watched))
    if not state.holds(*task.premises):
        return None
    # What only the plan's earlier steps will bring about cannot be withdrawn from the game.
    standing = (premise for premise in task.premises if game.holds(premise))
    return attrs.evolve(scope, premises=(*scope.premises, *standing))
