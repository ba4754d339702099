"""Write the reference pages from the code: `python -m scripts.reference`."""

import ast
import inspect
import re
from collections.abc import Iterator
from itertools import groupby, pairwise
from pathlib import Path
from types import ModuleType
from typing import Any, get_args

import attrs

from freeciv_tms import facts, rules
from freeciv_tms._storage import write_atomically
from freeciv_tms.engine import Pack
from scripts.surface import exports, handed_fields, is_class, members, packages, parameters

ROOT = Path(__file__).parents[1]
NOTE = "This page is written by `python -m scripts.reference`, from the code."

SUBJECTS = {
    "_actions": "Actions",
    "_plans": "Plans, needs and goals",
    "_ruleset": "The ruleset",
    "_world": "The empire, the map and rivals",
    "_cities": "Cities",
    "_forecasts": "Forecasts",
    "_foresight": "The turns to come",
    "_derived": "Conclusions of the basic pack",
    "_terrain": "Terrain",
    "_government": "Government",
    "_threats": "Threats",
    "_learning": "Learning",
    "_superseded": "Superseded",
}


PARTS = {
    "Core": "advice, the rule language, the agent and its connection.",
    "Extending": "observers, deciders, orders, planning and the city model.",
    "Game data": "the parts of a `Game`, by their fields, which their constructors also take.",
    "Research": "learning, experiments, bridges to other engines, and searches from the papers.",
    "Appendix": "supported, and seldom needed.",
}
PART_OF_PACKAGE = {
    **dict.fromkeys(["freeciv_tms", "engine", "agent", "rules"], "Core"),
    **dict.fromkeys(["learning", "lab", "bridges"], "Research"),
    "game": "Game data",
}
PART_OF_NAME = {
    "Core": "connect private_server Client Server ServerError load_games load_ruleset",
    "Research": "bounded_search GrowthScorer PackScorer PaperScorer",
    "Appendix": """city_names site_facts Ground Settler Skolem Goods VeteranLevel Multiplier
        GovernmentObserver""",
}


def vocabulary() -> str:
    lines = [
        "# The vocabulary",
        f"\nEverything here is imported from `freeciv_tms.facts`. {NOTE}",
        "\n## Field types\n",
        "Fields are plain strings, numbers and tuples. These types let mypy tell them apart.\n",
        "| Type | Is | Meaning |\n|---|---|---|",
    ]
    notes = _attribute_docs(facts)
    for name, value in exports(facts):
        if not inspect.isclass(value):
            lines.append(_row(f"`{name}`", _base(value), notes.get(name, "A rule name.")))
    classes = sorted((value for _, value in exports(facts) if inspect.isclass(value)), key=_place)
    for module, group in groupby(classes, inspect.getmodule):
        assert module is not None
        key = module.__name__.rpartition(".")[2]
        lines.append(f"\n## {SUBJECTS.get(key, key.strip('_').capitalize())}\n")
        lines += [f"{inspect.getdoc(module)}\n", "| Pattern | Reads |\n|---|---|"]
        lines += [_row(f"`{_pattern(cls)}`", _summary(cls)) for cls in group]
    return "\n".join(lines) + "\n"


def settings() -> str:
    lines = [
        "# Settings",
        "\nThe built-in packs' thresholds and prices. Change one with `--tune NAME=VALUE`, the"
        " REPL's `tune` or `Advisor(game, tune={NAME: VALUE})`. `freeciv-tms settings` lists them"
        " with those of your own packs. One whose default is whole takes only whole numbers."
        "\n\nPlans are compared by their [worth](deciding.md#worth), in *points*. *Progress* is the"
        " benefit of a plan that has no output to show, such as research; `basics.progress_price`"
        " turns it into points. The *weight* of a need or a threat runs from 0 to 10."
        f"\n\n{NOTE}",
    ]
    for name, pack in exports(rules):
        if isinstance(pack, Pack) and pack.settings:
            lines += [
                f"\n## {name}\n",
                "| Setting | Default | Range | Meaning |\n|---|---|---|---|",
            ]
            lines += [
                _row(f"`{s.name}`", str(s.default), f"{s.least} to {s.most}", s.meaning)
                for s in pack.settings
            ]
    return "\n".join(lines) + "\n"


def api() -> str:
    lines = [
        "# The API",
        "\nThese names are the whole public interface, with [the vocabulary](vocabulary.md)."
        " Modules whose names start with an underscore are private. A class shown without"
        " arguments is one that the library hands to you; its constructor is private too.",
        f"\n{NOTE} `help()` has the full text.\n",
        *(f"- [{part}](#{part.lower().replace(' ', '-')}): {use}" for part, use in PARTS.items()),
    ]
    rows: dict[str, dict[ModuleType, list[str]]] = {part: {} for part in PARTS}
    seen: set[int] = set()
    for package in packages():
        if package is facts or package.__name__.endswith(".cli"):
            continue
        notes = _attribute_docs(package)
        for name, value in exports(package):
            if id(value) not in seen:
                seen.add(id(value))
                part = _part(package, name)
                entries = _entries(name, value, notes, as_data=part == "Game data")
                rows[part].setdefault(package, []).extend(entries)
    for part, tables in rows.items():
        lines.append(f"\n## {part}")
        for package, table in tables.items():
            lines += [f"\n### `{package.__name__}`\n", "| Name | |\n|---|---|", *table]
    return "\n".join(lines) + "\n"


def _part(package: ModuleType, name: str) -> str:
    by_name = (part for part, names in PART_OF_NAME.items() if name in names.split())
    return next(by_name, PART_OF_PACKAGE.get(package.__name__.rpartition(".")[2], "Extending"))


def _entries(name: str, value: Any, notes: dict[str, str], *, as_data: bool) -> Iterator[str]:
    if isinstance(value, Pack):
        module = inspect.getmodule(None, value.rules[0].file) or rules
        yield _row(f"`{name}`", _summary(module))
    elif is_class(value) or inspect.isfunction(value):
        fields = handed_fields(value)
        call = parameters(value)
        if as_data and (attrs.has(value) or hasattr(value, "_fields")):
            call, fields = "", list(getattr(value, "_fields", None) or attrs.fields_dict(value))
        yield _row(f"**`{name}`**" + f"`{call}`" * bool(call), _summary(value))
        if fields:
            yield _row("&emsp;" + ", ".join(f"`.{field}`" for field in fields), "")
    else:
        yield _row(f"**`{name}`**", notes.get(name, ""))
    for member_name, member in members(value) if is_class(value) else ():
        is_method = inspect.isfunction(member) or inspect.ismethod(member)
        call = parameters(member) if is_method else ""
        yield _row(f"&emsp;`.{member_name}{call}`", _summary(member))


def _attribute_docs(package: ModuleType) -> dict[str, str]:
    """The strings that follow assignments in the package's modules."""
    notes = {}
    for path in sorted(Path(package.__path__[0]).rglob("*.py")):
        for first, then in pairwise(ast.parse(path.read_text(encoding="utf-8")).body):
            match first, then:
                case (
                    ast.Assign(targets=[ast.Name(name)]) | ast.AnnAssign(target=ast.Name(name)),
                    ast.Expr(ast.Constant(str(text))),
                ):
                    notes[name] = _first_paragraph(text)
    return notes


def _place(cls: type) -> tuple[int, str, int]:
    module = cls.__module__.rpartition(".")[2]
    rank = [*SUBJECTS, module].index(module)
    return rank, module, list(vars(inspect.getmodule(cls))).index(cls.__name__)


def _pattern(cls: type) -> str:
    return f"{cls.__name__}({', '.join(field.name for field in attrs.fields(cls))})"


def _base(field_type: Any) -> str:
    if choices := get_args(field_type):
        return ", ".join(f"`{choice!r}`" for choice in choices)
    base = field_type.__supertype__
    return f"`{base if get_args(base) else base.__name__}`"


def _summary(value: object) -> str:
    return _first_paragraph(inspect.getdoc(value) or "")


def _first_paragraph(text: str) -> str:
    return " ".join(re.split(r"\n\s*\n", text.strip())[0].split())


def _row(*cells: str) -> str:
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"


PAGES = {"docs/vocabulary.md": vocabulary, "docs/api.md": api, "docs/settings.md": settings}

if __name__ == "__main__":
    for page, write in PAGES.items():
        write_atomically(ROOT / page, write())
