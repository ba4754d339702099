"""Users' packs and decision-makers, from files, modules or installed entry points."""

import importlib
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from types import ModuleType
from typing import cast

from freeciv_tms._errors import Error
from freeciv_tms.advisor import Decider, Proposal, best_together
from freeciv_tms.engine import KnowledgeBase, Pack

PACKS = "freeciv_tms.packs"
DECIDERS = "freeciv_tms.deciders"


class PluginError(Error):
    """A pack or a decision-maker could not be loaded."""


def load_packs(specs: Iterable[str]) -> list[Pack]:
    return [load_pack(spec) for spec in specs]


def load_pack(spec: str) -> Pack:
    """The `pack` of a file or module, or an installed pack. A file is read afresh each time."""
    found = _load(spec, "pack", PACKS)
    if not isinstance(found, Pack):
        raise PluginError(f'{spec}: its `pack` is {found!r}; write `pack = Pack("name")`')
    return found


def load_decider(spec: str | None) -> Decider:
    """The `decide` of a file or module, or an installed decision-maker; else the default."""
    if spec is None:
        return best_together
    found = _load(spec, "decide", DECIDERS)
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


def _load(spec: str, default: str, group: str) -> object:
    place, name = _parts(spec, default)
    try:
        if Path(place).is_file() or place.lower().endswith(".py"):
            module = _run_file(Path(place))
        elif entry := _entry_point(group, place):
            return entry()
        else:
            module = _import(place, group)
    except PluginError:
        raise
    except (Exception, SystemExit) as error:
        raise PluginError(_located(place, error)) from error
    if not hasattr(module, name):
        raise PluginError(f"{place}: it defines no `{name}`")
    return getattr(module, name)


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


def _entry_point(group: str, name: str) -> Callable[[], object] | None:
    from importlib.metadata import entry_points

    return next((entry.load for entry in entry_points(group=group, name=name)), None)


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
    frames = traceback.extract_tb(error.__traceback__)
    lines = [f":{frame.lineno}" for frame in frames if frame.filename == str(Path(place))]
    return f"{place}{''.join(lines[-1:])}: {type(error).__name__}: {error}"
