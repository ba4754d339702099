"""Users' plug-ins and decision-makers, from files, modules or installed entry points."""

import importlib
import sys
from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, cast

from freeciv_tms._errors import Error
from freeciv_tms.advisor._decide.decider import Decider, best_together
from freeciv_tms.advisor._decide.proposals import Proposal
from freeciv_tms.advisor._errors import PluginError
from freeciv_tms.advisor._plugins import Plugin, raised_at
from freeciv_tms.engine import KnowledgeBase, Pack

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

PACKS = "freeciv_tms.packs"
DECIDERS = "freeciv_tms.deciders"


def load_plugin(spec: str) -> Plugin:
    """The plug-in that `--pack` would load: FILE, MODULE, either with :NAME, or an installed one.

    A file is read afresh each time. Raises `PluginError`.
    """
    module, found = _load(spec, "pack", PACKS)
    if isinstance(found, Pack):
        return Plugin._of(module if found is getattr(module, "pack", None) else found)
    if not isinstance(getattr(found, "pack", None), Pack):
        raise PluginError(f'{spec}: its `pack` is {found!r}; write `pack = Pack("name")`')
    return Plugin._of(found)


def load_decider(spec: str | None) -> Decider:
    """The decision-maker that `--decider` would load; for None, the default."""
    if spec is None:
        return best_together
    _, found = _load(spec, "decide", DECIDERS)
    if not callable(found):
        raise PluginError(f"{spec}: {found!r} is not a function of (proposals, kb)")

    def decide(proposals: Sequence[Proposal], kb: KnowledgeBase) -> Iterable[Proposal]:
        try:
            answer = cast(Decider, found)(proposals, kb)
            return list(answer) if isinstance(answer, Iterator) else answer
        except Exception as error:
            raise PluginError(_located(_parts(spec, "")[0], error)) from error

    return decide


def _parts(spec: str, default: str) -> tuple[str, str]:
    """`spec` is FILE, MODULE or the name of an entry point; the first two may end in :NAME."""
    place, _, name = spec.rpartition(":")
    is_named = place and name.isidentifier() and not Path(spec).is_file()
    return (place, name) if is_named else (spec, default)


def _load(spec: str, default: str, group: str) -> tuple[ModuleType, object]:
    """The module, and the value in it that is meant."""
    place, name = _parts(spec, default)
    try:
        if Path(place).is_file() or place.lower().endswith(".py"):
            module = _run_file(Path(place))
        elif entry := _entry_point(group, place):
            module, name = importlib.import_module(entry.module), entry.attr or name
        else:
            module = _import(place, group)
    except PluginError:
        raise
    except (Exception, SystemExit) as error:
        raise PluginError(_located(place, error)) from error
    try:
        return module, attrgetter(name)(module)
    except AttributeError:
        raise PluginError(f"{place}: it defines no `{name}`") from None


def _run_file(path: Path) -> ModuleType:
    """Run the text itself: cached bytecode would hide an edit made within the same second."""
    try:
        source = path.read_bytes()
    except OSError as error:
        raise PluginError(f"{path}: cannot be read: {error.strerror}") from error
    module = ModuleType(f"freeciv_tms_plugin_{path.stem}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    if (folder := str(path.resolve().parent)) not in sys.path:
        sys.path.append(folder)  # Last, so that the modules beside it hide no installed one.
    exec(compile(source, str(path), "exec"), vars(module))
    return module


def _entry_point(group: str, name: str) -> "EntryPoint | None":
    from importlib.metadata import entry_points

    return next(iter(entry_points(group=group, name=name)), None)


def _import(name: str, group: str) -> ModuleType:
    from importlib.metadata import entry_points

    if all(part.isidentifier() for part in name.split(".")):
        try:
            return importlib.import_module(name)
        except ModuleNotFoundError as error:
            if not f"{name}.".startswith(f"{error.name}."):
                raise
    installed = ", ".join(sorted(entry_points(group=group).names)) or "none"
    raise PluginError(f"{name}: no such file, module or entry point (installed: {installed})")


def _located(place: str, error: BaseException) -> str:
    """The error with the line of the user's file that led to it."""
    if isinstance(error, SyntaxError):
        return f"{error.filename or place}:{error.lineno or 1}: {error.msg}"
    if isinstance(error, Error) and place in str(error):
        return str(error)
    return f"{raised_at(error) or place}: {type(error).__name__}: {error}"
