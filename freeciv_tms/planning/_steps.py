"""What a method can ask for beside tasks, and what a finished plan is made of."""

from collections.abc import Callable, Sequence
from typing import Any

import attrs

from freeciv_tms._errors import Error
from freeciv_tms.engine import Fact
from freeciv_tms.planning._contexts import Literal


class PlanningError(Error, ValueError):
    """A domain is at fault: a task has no method, a method's answer is amiss, or it never ends."""


@attrs.frozen(init=False)
class Provided:
    """The method's later subtasks rest on these premises: patterns, or `Not(pattern)`.

    Unless they hold, the planner backtracks. If one is withdrawn while those subtasks are pending,
    other than by the plan's own effects, the executor plans afresh.
    """

    premises: tuple[Literal, ...]

    def __init__(self, *premises: Literal) -> None:
        object.__setattr__(self, "premises", premises)


@attrs.frozen
class Watch:
    """Plan afresh if the facts that match change while the method's later subtasks are pending."""

    pattern: Fact


@attrs.frozen
class DoPlan:
    """Plan this task only when execution reaches it, from the game as it is by then."""

    task: object


@attrs.frozen
class DoCallback:
    """Suspend the plan until the condition holds: a pattern, or `Not(pattern)`.

    `then` is called with the fact that matched, and gives subtasks to plan and do next.
    """

    condition: Literal
    then: Callable[[Any], Sequence[object]] | None = None


@attrs.frozen
class Watched:
    """A `Watch`, with what it saw when the plan was made."""

    pattern: Fact
    seen: frozenset[Fact]


@attrs.frozen
class Step:
    """A primitive task in a plan, with its reasons.

    `serves` lists the tasks that it is part of, outermost first, and `premises` what it rests on.
    """

    action: Any
    serves: tuple[Any, ...] = ()
    premises: tuple[Literal, ...] = ()
    effects: tuple[Literal, ...] = ()
    _watched: tuple[Watched, ...] = attrs.field(default=(), repr=False)
