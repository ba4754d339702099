"""Modules that Python would not find by their names.

Some have moved since a release, and their old paths live on in users' pickles. The built-in packs
are in a clone's `rules/`, which only a link leads to.
"""

import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

_HOMES = {
    "freeciv_tms.engine._facts": "freeciv_tms.engine._terms.facts",
    "freeciv_tms.engine._formulas": "freeciv_tms.engine._terms.formulas",
    "freeciv_tms.engine._patterns": "freeciv_tms.engine._terms.patterns",
    "freeciv_tms.engine._rows": "freeciv_tms.engine._terms.rows",
    "freeciv_tms.engine._rules": "freeciv_tms.engine._language.rules",
    "freeciv_tms.engine._steps": "freeciv_tms.engine._language.steps",
    "freeciv_tms.engine._symbols": "freeciv_tms.engine._language.symbols",
    "freeciv_tms.engine._tracing": "freeciv_tms.engine._language.tracing",
    "freeciv_tms.engine._given": "freeciv_tms.engine._runtime.given",
    "freeciv_tms.engine._changes": "freeciv_tms.engine._runtime.changes",
    "freeciv_tms.engine._explanation": "freeciv_tms.engine._explain.explanation",
    "freeciv_tms.engine._contradiction": "freeciv_tms.engine._explain.contradiction",
    "freeciv_tms.game._parameters": "freeciv_tms.game._ruleset.parameters",
    "freeciv_tms.game._work": "freeciv_tms.game._queries.work",
    "freeciv_tms.facts._expansion": "freeciv_tms.facts",
    "freeciv_tms.advisor._proposals": "freeciv_tms.advisor",
}


class _OldPaths:
    """Imports an old path as a copy of the module that took its place."""

    def find_spec(
        self, fullname: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        loader: Any = self  # The abstract base classes would add 15 ms to every start.
        return ModuleSpec(fullname, loader) if fullname in _HOMES else None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        names = vars(import_module(_HOMES[module.__name__])).items()
        vars(module).update({name: value for name, value in names if not name.startswith("__")})


class _UnlinkedRules:
    """Finds the packs in a clone that was made without links, as on Windows."""

    def find_spec(
        self, fullname: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if fullname != "freeciv_tms.rules":
            return None
        from importlib.util import spec_from_file_location
        from pathlib import Path

        link = Path(__file__).with_name("rules")  # which git has made a text file
        front = link.parents[1] / "rules" / "__init__.py"
        return spec_from_file_location(fullname, front) if link.is_file() else None


def keep_old_paths() -> None:
    """Old paths are asked about last, so they never stand in the way of a real module."""
    sys.meta_path.append(_OldPaths())
    sys.meta_path.insert(0, _UnlinkedRules())  # before an editable install of another clone
