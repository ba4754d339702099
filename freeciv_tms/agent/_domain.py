"""An agent's task network: the built-in tables of methods, and those of its plug-ins."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from typing import Any

from freeciv_tms.advisor import AdviceWarning, Plugin, PluginError
from freeciv_tms.agent._tasks import cities, nation, units
from freeciv_tms.agent._world import Alternatives, Method, World
from freeciv_tms.client import Order
from freeciv_tms.game import Game
from freeciv_tms.planning import Domain, State

METHODS: Mapping[type, Method] = {**nation.methods, **cities.methods, **units.methods}


def methods_of(plugins: Iterable[Plugin]) -> dict[type, Method]:
    """A plug-in's method takes the place of a built-in one for the same action."""
    own = {
        kind: partial(_run, plugin, method)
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
        domain.method(kind)(task)
    return domain


def _run(
    plugin: Plugin, method: Callable[[Any, Game], object], task: object, game: Game
) -> list[object]:
    """A plug-in's method may give one order or task, any number of them, or None for none."""
    try:
        answer = plugin.call(method, task, game)
    except PluginError as error:  # The action fails, and the game goes on.
        warnings.warn(str(error), AdviceWarning, stacklevel=1)
        raise
    return [] if answer is None else list(answer) if isinstance(answer, Iterable) else [answer]


def _one_way(method: Method, state: State[World], task: object) -> Alternatives:
    yield method(task, state.world.game)


def _subclasses(kind: type) -> Iterator[type]:
    subclasses: list[type] = kind.__subclasses__()
    for subclass in subclasses:
        yield subclass
        yield from _subclasses(subclass)
