"""Plug-ins: a pack, with the observers, models and methods that take its actions to orders."""

import inspect
import sys
import traceback
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, Self

import attrs

from freeciv_tms import rules
from freeciv_tms._errors import Error
from freeciv_tms._hints import did_you_mean
from freeciv_tms.advisor._errors import AdviceError, AdviceWarning, PluginError
from freeciv_tms.advisor._observe.observers import Observer
from freeciv_tms.engine import Pack, Rule
from freeciv_tms.game import Game

Model = Callable[[Any, Game], Game]
"""From an action and a game to the game as it is once the action is done."""

Method = Callable[[Any, Game], object]
"""From an action and a game to this turn's orders, or to tasks of the planner."""

BUILT_IN: Mapping[str, Pack] = {
    name: pack for name in rules.__all__ if isinstance(pack := getattr(rules, name), Pack)
}
_BUILT_IN_RULES = frozenset(rule for pack in BUILT_IN.values() for rule in pack.rules)
_NOT_A_USER_S = {"freeciv_tms", "attr", *sys.stdlib_module_names}


@attrs.frozen(eq=False)
class Plugin:
    """A pack and what goes with it. A module with these names is taken as one.

    `observers` tell further facts. `models` and `methods` map classes of actions to functions of
    `(action, game)`: a model gives the game once the action is done, and a method the orders.
    """

    pack: Pack
    observers: Sequence[Observer] = ()
    models: Mapping[type, Model] = attrs.Factory(dict)
    methods: Mapping[type, Method] = attrs.Factory(dict)

    @classmethod
    def _of(cls, source: object) -> Self:
        """The plug-in that a pack or a module stands for. Raises `AdviceError`."""
        if isinstance(source, Pack):
            return cls(source)
        place = getattr(source, "__file__", None) or repr(source)
        if not isinstance(pack := getattr(source, "pack", None), Pack):
            raise AdviceError(
                f"{place} is not a Pack, such as rules.happiness, nor a module with a `pack`"
            )
        parts = {name: getattr(source, name) for name in _PARTS if hasattr(source, name)}
        for name, value in list(parts.items()):
            is_sound, form = _PARTS[name]
            if not is_sound(value):  # A plain pack may use the name for something else.
                message = f"{place}: `{name}` is ignored, since it is not {form}"
                warnings.warn(message, AdviceWarning, stacklevel=2)
                del parts[name]
        return cls(pack, **parts)

    def _call(self, function: Callable[..., Any], *arguments: object) -> Any:
        """Run one of its functions, a generator to its end. What it raises is a `PluginError`."""
        with blaming(function):
            answer = function(*arguments)
            return list(answer) if isinstance(answer, Iterator) else answer


def _is_function(value: object) -> bool:
    return callable(value) and not isinstance(value, type)


def _is_list(value: object) -> bool:
    return isinstance(value, list | tuple) and all(map(_is_function, value))


def _is_table(value: object) -> bool:
    return isinstance(value, Mapping) and all(
        isinstance(kind, type) and _is_function(each) for kind, each in value.items()
    )


_TABLE = _is_table, "a dict from classes of actions to functions of (action, game)"
_PARTS = {
    "observers": (_is_list, "a list of functions of a Game"),
    "models": _TABLE,
    "methods": _TABLE,
}


@contextmanager
def blaming(function: Callable[..., object]) -> Iterator[None]:
    """Put an error down to a user's function: at the line that raised, or else at its first."""
    try:
        yield
    except PluginError:
        raise
    except (Exception, SystemExit) as error:
        code = getattr(inspect.unwrap(function), "__code__", None)
        defined = f"{code.co_filename}:{code.co_firstlineno}" if code else repr(function)
        kind = "" if isinstance(error, Error) else f"{type(error).__name__}: "
        raise PluginError(f"{raised_at(error) or defined}: {kind}{error}") from error


def raised_at(error: BaseException) -> str | None:
    """FILE:LINE of the last line that the error passed in the user's file that we had called."""
    lines = [
        (frame.f_code.co_filename, line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_globals.get("__name__", "").partition(".")[0] not in _NOT_A_USER_S
    ]
    return next((f"{file}:{line}" for file, line in reversed(lines) if file == lines[0][0]), None)


def is_built_in(rule: Rule) -> bool:
    return rule in _BUILT_IN_RULES


def by_name(sources: Iterable[object]) -> dict[str, Plugin]:
    """The plug-ins, `basics` first. Of two with one name, the later holds."""
    if isinstance(sources, Pack) or not isinstance(sources, Iterable):
        raise AdviceError("packs is a list; to add to the built-in ones, give [*rules.ALL, pack]")
    plugins = {rules.basics.name: Plugin(rules.basics)}
    for plugin in map(Plugin._of, sources):
        if old := plugins.get(plugin.pack.name):
            warn_of_replacing(old.pack, plugin.pack)
        plugins[plugin.pack.name] = plugin
    return plugins


def warn_of_replacing(old: Pack, new: Pack) -> None:
    if any(map(is_built_in, old.rules)) and not any(map(is_built_in, new.rules)):
        warnings.warn(
            f"your pack {new.name!r} replaces the built-in pack of that name, and its"
            f" {len(old.rules)} rules; give it another name to have both",
            AdviceWarning,
            stacklevel=4,
        )


def leaving_out(plugins: Mapping[str, Plugin], names: Iterable[str]) -> dict[str, Plugin]:
    """The plug-ins less the packs and rules named, each as PACK or PACK.RULE."""
    if isinstance(names, str):
        raise AdviceError(f"give a list of the rules to leave out, such as [{names!r}]")
    kept = dict(plugins)
    for name in sorted(dict.fromkeys(names), key=plugins.__contains__):  # rules before packs
        known = {
            f"{each.pack.name}.{rule.name}": (each, rule)
            for each in kept.values()
            for rule in each.pack.rules
        }
        if name in kept:
            del kept[name]
        elif name in known:
            plugin, rule = known[name]
            kept[plugin.pack.name] = attrs.evolve(plugin, pack=plugin.pack.without(rule.name))
        else:
            same = [full for full, (_, rule) in known.items() if rule.name == name]
            hint = did_you_mean(
                same[0] if same else name, [*kept, *known], otherwise="write PACK or PACK.RULE"
            )
            raise AdviceError(f"no pack or rule {name!r} is loaded{hint}")
    return kept
