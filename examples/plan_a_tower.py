"""Stack blocks into a tower with the task-network planner, and say what each step is for."""

import attrs

from freeciv_tms.engine import ANY, Fact, KnowledgeBase
from freeciv_tms.planning import Domain


@attrs.frozen
class On(Fact):
    block: str
    support: str


@attrs.frozen
class Move:
    block: str
    support: str


@attrs.frozen
class Clear:
    block: str


@attrs.frozen
class Stack:
    block: str
    support: str


domain = Domain(functional=[On])


@domain.operator(Move)
def move(state, task):
    return [On(task.block, task.support)]


@domain.method(Clear)
def clear(state, task):
    above = state.first(On(ANY, task.block))
    yield [Clear(above.block), Move(above.block, "table")] if above else []


@domain.method(Stack)
def stack(state, task):
    yield [Clear(task.block), Clear(task.support), Move(task.block, task.support)]


kb = KnowledgeBase()
kb.tell(On("a", "table"), On("b", "a"), On("c", "b"))
for step in domain.plan(kb, Stack("b", "c"), Stack("a", "b")):
    print(step.action, "for", step.serves[-1])
