"""Plug-ins: a pack, with the observers, models and methods that take its actions to orders."""

import traceback
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Self, TypeVar

import attrs

from freeciv_tms import rules
from freeciv_tms._errors import Error
from freeciv_tms._hints import did_you_mean
from freeciv_tms.advisor._errors import AdviceError, AdviceWarning, PluginError
from freeciv_tms.advisor._observe.observers import Observer
from freeciv_tms.engine import Pack, Rule
from freeciv_tms.game import Game

T = TypeVar("T")

Model = Callable[[Any, Game], Game]
"""From an action and a game to the game as it is once the action is done."""

Method = Callable[[Any, Game], object]
"""From an action and a game to this turn's orders, or to tasks of the planner."""

BUILT_IN: Mapping[str, Pack] = {
    name: pack for name in rules.__all__ if isinstance(pack := getattr(rules, name), Pack)
}
_BUILT_IN_RULES = frozenset(rule for pack in BUILT_IN.values() for rule in pack.rules)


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
    def of(cls, source: object) -> Self:
        """The plug-in that a pack or a module stands for. Raises `AdviceError`."""
        if isinstance(source, Pack):
            return cls(source)
        place = getattr(source, "__file__", None) or repr(source)
        if not isinstance(pack := getattr(source, "pack", None), Pack):
            raise AdviceError(
                f"{place} is not a Pack, such as rules.happiness, nor a module with a `pack`"
            )
        observers = getattr(source, "observers", ())
        if not isinstance(observers, list | tuple) or not all(map(_is_function, observers)):
            raise AdviceError(f"{place}: `observers` is a list of functions of a Game")
        tables = [getattr(source, name, {}) for name in ("models", "methods")]
        for name, table in zip(("models", "methods"), tables, strict=True):
            if not isinstance(table, Mapping) or not all(
                isinstance(kind, type) and _is_function(each) for kind, each in table.items()
            ):
                raise AdviceError(
                    f"{place}: `{name}` maps classes of actions to functions of (action, game)"
                )
        return cls(pack, tuple(observers), *tables)

    def call(self, function: Callable[..., T], *arguments: object) -> T:
        """Run one of its functions. Whatever that raises comes as a `PluginError`."""
        try:
            return function(*arguments)
        except Exception as error:
            raise PluginError(_located(self, function, error)) from error


def _is_function(value: object) -> bool:
    return callable(value) and not isinstance(value, type)


def _located(plugin: Plugin, function: object, error: Exception) -> str:
    """The error, at the last line that it passed in one of the plug-in's own files."""
    frames = traceback.extract_tb(error.__traceback__)[1:]
    files = {rule.file for rule in plugin.pack.rules}
    own = [frame for frame in frames if frame.filename in files] or frames[-1:]
    place = f"{own[-1].filename}:{own[-1].lineno}" if own else f"the plug-in {plugin.pack.name}"
    kind = "" if isinstance(error, Error) else f"{type(error).__name__}: "
    return f"{place}: {kind}{error}"


def is_built_in(rule: Rule) -> bool:
    return rule in _BUILT_IN_RULES


def by_name(sources: Iterable[object]) -> dict[str, Plugin]:
    """The plug-ins, `basics` first. Of two with one name, the later holds."""
    if isinstance(sources, Pack) or not isinstance(sources, Iterable):
        raise AdviceError("packs is a list; to add to the built-in ones, give [*rules.ALL, pack]")
    plugins = {rules.basics.name: Plugin(rules.basics)}
    for plugin in map(Plugin.of, sources):
        if old := plugins.get(plugin.pack.name):
            warn_of_replacing(old.pack, plugin.pack)
        plugins[plugin.pack.name] = plugin
    return plugins


def warn_of_replacing(old: Pack, new: Pack) -> None:
    if any(map(is_built_in, old.rules)) and not all(map(is_built_in, new.rules)):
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
    for name in dict.fromkeys(names):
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
