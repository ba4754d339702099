"""An agent's task network: the built-in tables of methods, and those of its plug-ins."""

import warnings
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import partial, wraps
from typing import Any

from freeciv_tms.advisor import AdviceWarning, Plugin, PluginError
from freeciv_tms.agent._tasks import cities, nation, units
from freeciv_tms.agent._world import Alternatives, Impossible, Method, World
from freeciv_tms.client import Order
from freeciv_tms.game import Game
from freeciv_tms.planning import DoCallback, Domain, DoPlan, Provided, State, Watch

METHODS: Mapping[type, Method] = {**nation.methods, **cities.methods, **units.methods}
_NEED_NO_METHOD = (Order, DoCallback, DoPlan, Provided, Watch)


def methods_of(plugins: Iterable[Plugin]) -> dict[type, Method]:
    """A plug-in's method takes the place of a built-in one for the same action."""
    methods = dict(METHODS)
    for plugin in plugins:
        for kind, method in plugin.methods.items():
            methods[kind] = partial(_run, plugin, _listing(method, methods))
    return methods


def domain_of(methods: Mapping[type, Method]) -> Domain[World]:
    domain = Domain[World]()
    domain.primitive(*set(_subclasses(Order)))
    for kind, method in methods.items():
        domain.method(kind)(partial(_one_way, method))
    for kind, task in units.tasks.items():
        domain.method(kind)(task)
    return domain


def _listing(method: Callable[[Any, Game], object], tasks: Collection[type]) -> Method:
    """A plug-in's method may give one order or task, any number of them, or None for none."""

    @wraps(method)
    def listed(task: object, game: Game) -> list[object]:
        if (answer := method(task, game)) is None:
            return []
        steps = list(answer) if isinstance(answer, list | tuple | Iterator) else [answer]
        for step in steps:
            if not isinstance(step, _NEED_NO_METHOD) and type(step) not in tasks:
                raise Impossible(f"the method gave {step!r}, which is no order and has no method")
        return steps

    return listed


def _run(plugin: Plugin, method: Method, task: object, game: Game) -> list[object]:
    try:
        return list(plugin._call(method, task, game))
    except PluginError as error:  # The action fails, and the game goes on.
        warnings.warn(str(error), AdviceWarning, stacklevel=1)
        raise


def _one_way(method: Method, state: State[World], task: object) -> Alternatives:
    yield method(task, state.world.game)


def _subclasses(kind: type) -> Iterator[type]:
    subclasses: list[type] = kind.__subclasses__()
    for subclass in subclasses:
        yield subclass
        yield from _subclasses(subclass)
