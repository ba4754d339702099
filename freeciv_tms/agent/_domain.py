"""An agent's task network: the built-in tables of methods, and those of its plug-ins."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from typing import Any

from freeciv_tms.advisor import Plugin
from freeciv_tms.agent._tasks import cities, nation, units
from freeciv_tms.agent._world import Alternatives, World
from freeciv_tms.client import Order
from freeciv_tms.game import Game
from freeciv_tms.planning import Domain, State

Method = Callable[[Any, Game], object]

METHODS: Mapping[type, Method] = {**nation.methods, **cities.methods, **units.methods}  # type: ignore[dict-item]


def methods_of(plugins: Iterable[Plugin]) -> dict[type, Method]:
    """A plug-in's method takes the place of a built-in one for the same action."""
    own = {
        kind: partial(plugin.call, _listing(method))
        for plugin in plugins
        for kind, method in plugin.methods.items()
    }
    return {**METHODS, **own}


def domain_of(methods: Mapping[type, Method]) -> Domain[World]:
    domain = Domain[World]()
    domain.primitive(*set(_subclasses(Order)))
    for kind, method in methods.items():
        domain.method(kind)(partial(_one_way, method))
    for kind, task in units.tasks.items():
        domain.method(kind)(task)  # type: ignore[arg-type]
    return domain


def _listing(method: Method) -> Method:
    """A method may give one order or task, any number of them, or None for none."""

    def listed(action: object, game: Game) -> list[object]:
        answer = method(action, game)
        return [] if answer is None else list(answer) if isinstance(answer, Iterable) else [answer]

    return listed


def _one_way(method: Any, state: State[World], task: object) -> Alternatives:
    yield method(task, state.world.game)


def _subclasses(kind: type) -> Iterator[type]:
    subclasses: list[type] = kind.__subclasses__()
    for subclass in subclasses:
        yield subclass
        yield from _subclasses(subclass)
