"""Print everything that users may rely on, one promise a line: `python -m scripts.surface`.

With `--record`, write what has been added since the release beside the record of that release.
"""

import importlib
import inspect
import pkgutil
import sys
from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path
from types import ModuleType
from typing import Any

import attrs
import click

import freeciv_tms
from freeciv_tms import rules
from freeciv_tms.cli import main
from freeciv_tms.engine import Pack

# Users are handed these and never make them, so their constructors are not promised.
HANDED_OUT = {
    "Analogy", "Changes", "CityModel", "CityReport", "Client", "Constraint", "Decision",
    "Explanation", "Formula", "Generalisation", "GovernmentChoice", "Intention", "Outlook",
    "Placement", "Prediction", "Rule", "Search", "Server", "State", "Tunable", "WhatIf",
}  # fmt: skip


def packages() -> list[ModuleType]:
    found = pkgutil.iter_modules(freeciv_tms.__path__, "freeciv_tms.")
    return [freeciv_tms, *(importlib.import_module(each.name) for each in found if each.ispkg)]


def exports(package: ModuleType) -> Iterator[tuple[str, Any]]:
    return ((name, getattr(package, name)) for name in sorted(package.__all__))


def members(cls: type) -> Iterator[tuple[str, Any]]:
    """The public methods and properties that the project gave a class."""
    ours = [base for base in cls.__mro__ if base.__module__.startswith("freeciv_tms")]
    found = {name: member for base in reversed(ours) for name, member in vars(base).items()}
    for name, member in found.items():
        if isinstance(member, classmethod | staticmethod):
            member = getattr(cls, name)
        is_member = inspect.isroutine(member) or isinstance(member, property | cached_property)
        if is_member and not name.startswith("_"):
            yield name, member


def handed_fields(cls: type) -> list[str]:
    """The public fields of a class whose signature does not show them."""
    if cls.__name__ not in HANDED_OUT:
        return []
    of_tuple = getattr(cls, "_fields", ()) if issubclass(cls, tuple) else ()
    names = attrs.fields_dict(cls) if attrs.has(cls) else of_tuple
    return [name for name in names if not name.startswith("_")]


def parameters(function: Callable[..., Any]) -> str:
    """The signature without annotations. Only plain defaults are spelled out."""
    if is_class(function) and function.__name__ in HANDED_OUT:
        return ""
    try:
        signature = inspect.signature(function)
    except ValueError:  # An exception class that keeps the built-in constructor.
        return ""
    bare = [
        each.replace(annotation=each.empty, default=_shown(each.default))
        for each in signature.parameters.values()
        if each.name != "self"
    ]
    return str(inspect.Signature(bare)).replace("Ellipsis", "...")


def _shown(default: object) -> object:
    plain = default is inspect.Parameter.empty or type(default) in (int, float, str, bool)
    return default if plain or default is None or default == () else ...


def is_class(value: object) -> bool:
    return inspect.isclass(value) and value.__module__.startswith("freeciv_tms")


def surface() -> Iterator[str]:
    for package in packages():
        for name, value in exports(package):
            yield from _promises(f"{package.__name__}.{name}", value)
    yield from _flags("freeciv-tms", main)
    for pack in (each for _, each in exports(rules) if isinstance(each, Pack)):
        yield from (f"--tune {setting.name}" for setting in pack.settings)
        yield from (f"--without {pack.name}.{rule.name}" for rule in pack.rules)


def _promises(name: str, value: Any) -> Iterator[str]:
    yield name + (parameters(value) if is_class(value) or inspect.isfunction(value) else "")
    if is_class(value):
        yield from (f"{name}.{field}" for field in handed_fields(value))
        for member_name, member in members(value):
            is_method = inspect.isfunction(member) or inspect.ismethod(member)
            yield f"{name}.{member_name}{parameters(member) if is_method else ''}"


def _flags(name: str, command: click.Command) -> Iterator[str]:
    for param in command.params:
        yield f"{name} {'/'.join(param.opts)}"
    if isinstance(command, click.Group):
        context = click.Context(command)
        for each in command.list_commands(context):
            if found := command.get_command(context, each):
                yield from _flags(f"{name} {each}", found)


def record() -> None:
    folder = Path(__file__).parents[1] / "tests" / "project"
    released = set((folder / "public_surface.txt").read_text(encoding="utf-8").splitlines())
    added = "".join(f"{line}\n" for line in surface() if line not in released)
    (folder / "public_additions.txt").write_text(added, encoding="utf-8")


if __name__ == "__main__":
    if sys.argv[1:] == ["--record"]:
        record()
    else:
        print(*surface(), sep="\n")
