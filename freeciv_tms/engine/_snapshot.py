"""Snapshots: what a knowledge base was given, as a versioned JSON document.

A snapshot holds no code and names no module to import. Rules come from the packs that the reader
passes, and the only classes built are those that the packs mention or the reader lists.
"""

import enum
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from types import ModuleType
from typing import Any

from freeciv_tms._storage import StorageError, StrPath, read_document, write_document
from freeciv_tms.engine._errors import FactError, UsageError
from freeciv_tms.engine._language.rules import Pack
from freeciv_tms.engine._language.steps import readings
from freeciv_tms.engine._runtime.given import Given, Log, Reconstrained, Source
from freeciv_tms.engine._terms.facts import Not, is_frozen
from freeciv_tms.engine._terms.formulas import Cardinality, Constraint, Grounds
from freeciv_tms.engine._terms.order import in_order
from freeciv_tms.engine._terms.patterns import classes
from freeciv_tms.engine._terms.rows import Row, decode, negate, row_of
from freeciv_tms.engine._terms.values import from_json, to_json

_FORMAT, _VERSION = "freeciv-tms knowledge base", 2


def save(given: Given, path: StrPath) -> None:
    named: dict[str, type] = {}

    def name(cls: type) -> str:
        if named.setdefault(cls.__name__, cls) is not cls:
            raise UsageError(f"{path}: two classes are called {cls.__name__}; rename one of them")
        return cls.__name__

    def write(row: Row) -> Any:
        return to_json(decode(row), name)

    told = {s.name: said for s, said in given.statements.items() if not s.assumes}
    assumed = [
        (assumption, source.name, row)
        for source, said in given.statements.items()
        if source.assumes
        for row, assumption in said.items()
    ]
    body = {
        "packs": list(given.packs),
        "told": {source: list(map(write, in_order(told[source]))) for source in sorted(told)},
        "assumed": [
            {"literal": write(row), "source": source, "reason": assumption.reason}
            for assumption, source, row in sorted(assumed, key=lambda item: item[0])
        ],
        "constraints": _write_constraints(given, write),
    }
    write_document(path, _FORMAT, _VERSION, body)


def _write_constraints(given: Given, write: Callable[[Row], Any]) -> list[dict[str, Any]]:
    # A nogood cites more constraints than any that it cites, so this puts those first.
    nogoods = sorted(given.nogoods, key=lambda c: len(c._grounds.constraints) if c._grounds else 0)
    ordered = [*(each for each in given.constraints if not each._grounds), *nogoods]
    place = {constraint: number for number, constraint in enumerate(ordered)}
    return [
        {
            "source": constraint.source,
            "reason": constraint.reason,
            "clauses": [
                {"at_least": need, "of": list(map(write, rows))}
                for need, rows in constraint._clauses
            ],
            "grounds": (grounds := constraint._grounds)
            and {
                "told": list(map(write, in_order(grounds.rows))),
                "constraints": sorted(place[each] for each in grounds.constraints),
                "fragile": grounds.fragile,
            },
        }
        for constraint in ordered
    ]


def restore(
    path: StrPath, packs: Sequence[Pack], types: Iterable[type | ModuleType], given: Given, log: Log
) -> None:
    document = read_document(path, _FORMAT, _VERSION)
    known = {cls.__name__: cls for cls in (Not, *_mentioned(packs), *_listed(types))}
    try:
        if lacking := [name for name in _a(list, document["packs"]) if name not in given.packs]:
            raise FactError(f"it was saved with the pack {lacking[0]!r}; pass that pack too")
        _read(document, lambda data: row_of(from_json(data, known)), given, log)
    except FactError as error:
        raise StorageError(f"{path}: {error}") from error
    except KeyError as error:
        raise StorageError(f"{path}: is damaged: the key {error} is missing") from error
    except (TypeError, ValueError, IndexError, ArithmeticError, RecursionError) as error:
        raise StorageError(f"{path}: is damaged: {error}") from error


def _read(document: dict[str, Any], read: Callable[[Any], Row], given: Given, log: Log) -> None:
    for source, facts in _a(dict, document["told"]).items():
        given.tell(source, dict.fromkeys(map(read, _a(list, facts))), log)
    for entry in _a(list, document["assumed"]):
        source = Source(_a(str, entry["source"]), assumes=True)
        given.assume(source, [read(entry["literal"])], _a(str, entry["reason"]), log)
    constraints: list[Constraint] = []
    for entry in _a(list, document["constraints"]):
        clauses = tuple(_read_clause(clause, read) for clause in _a(list, entry["clauses"]))
        grounds = None
        if (cited := entry["grounds"]) is not None:
            rests_on = frozenset(constraints[number] for number in cited["constraints"])
            grounds = Grounds(frozenset(map(read, cited["told"])), rests_on, bool(cited["fragile"]))
        source, reason = _a(str, entry["source"]), _a(str, entry["reason"])
        constraints.append(Constraint(clauses, source, reason, grounds))
    given.make(Reconstrained((), constraints), log)


def _read_clause(clause: Any, read: Callable[[Any], Row]) -> Cardinality:
    rows = tuple(map(read, _a(list, clause["of"])))
    if max(Counter([*rows, *map(negate, rows)]).values(), default=0) > 1:
        raise ValueError("a clause names a fact twice")
    return _a(int, clause["at_least"]), rows


def _a(kind: type, value: Any) -> Any:
    if type(value) is not kind:
        raise TypeError(f"expected a {kind.__name__}, but found {value!r:.60}")
    return value


def _mentioned(packs: Sequence[Pack]) -> Iterator[type]:
    for rule in (rule for pack in packs for rule in pack.rules):
        for pattern in (*rule._logic.heads, *(p for p, _ in readings(rule._logic.steps))):
            yield from classes(pattern)


def _listed(types: Iterable[type | ModuleType]) -> Iterator[type]:
    for entry in types:
        for cls in vars(entry).values() if isinstance(entry, ModuleType) else [entry]:
            if isinstance(cls, type) and (is_frozen(cls) or issubclass(cls, enum.Enum)):
                yield cls
