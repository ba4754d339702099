"""pyDatalog over live beliefs. Each goal is answered by a query, so the store is never copied.

pyDatalog keeps its resolvers per process and its clauses per thread. Both are put in place only
for the length of a call, so a `Datalog` disturbs neither another one nor the caller's own use.
"""

import ast
import dataclasses
import textwrap
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import attrs

from freeciv_tms._errors import Error
from freeciv_tms.engine import ANY, Fact, KnowledgeBase, having

Resolver = Callable[..., Iterator[tuple[Any, ...]]]

_ONE_AT_A_TIME = threading.RLock()
_MOST_TERM_FIELDS = 8
_WHOLE = "Whole_tuple_"


class DatalogError(Error, ValueError):
    """pyDatalog could not read or answer a piece of text."""


class Datalog:
    """Recursive and aggregate queries, in pyDatalog's syntax, over what a knowledge base believes.

    Each class of facts is a predicate of the same name. `term(T, "Build", City, Building)` takes a
    nested term apart. pyDatalog runs the text as Python, so give it only text that you trust.
    """

    def __init__(self, kb: KnowledgeBase) -> None:
        self._kb = kb
        self._clauses: list[str] = []

    def load(self, clauses: str) -> None:
        """Add clauses, such as `big(C) <= CitySize(C, N) & (N > 8)`: all of them, or none."""
        with self._installed(clauses) as (parser, rewritten):
            parser.load(rewritten)
            self._clauses.append(rewritten)

    def ask(self, query: str) -> list[dict[str, Any]]:
        """The values of the query's variables in each answer. `[{}]` is yes, and `[]` is no."""
        # An empty what-if keeps other threads' updates from landing between two goals.
        with self._kb.assuming(), self._installed(query) as (parser, rewritten):
            tree = parser._transform_ast().visit(ast.parse(rewritten, "<query>", "eval"))
            code = compile(tree, "<query>", "eval")
            goal = eval(code, {name: parser.Term(name) for name in code.co_names})
            if not isinstance(goal, parser.Query | parser.Body):
                raise DatalogError(f"{query!r} is not a query; write one like CitySize(C, N)")
            names, answers = list(goal._variables()), goal.ask()
        return [
            {n: value for n, value in zip(names, values, strict=True) if not n.startswith(_WHOLE)}
            for values in _sorted([()] if answers is True else answers or [])
        ]

    @contextmanager
    def _installed(self, text: str) -> Iterator[tuple[Any, str]]:
        """pyDatalog's parser, with our predicates and clauses in place, and the text to give it."""
        from pyDatalog import pyEngine, pyParser
        from pyDatalog.Logic import Logic

        with _ONE_AT_A_TIME:
            theirs = getattr(Logic.tl, "logic", None)
            resolvers, precision = dict(pyEngine.Python_resolvers), pyEngine.Float_Precision
            try:
                Logic()
                pyEngine.Float_Precision = None  # A rounded float would match no fact.
                predicates = self._predicates()
                for (name, arity), resolver in predicates.items():
                    pyEngine.Python_resolvers[f"{name}/{arity}"] = _adapted(resolver)
                for clauses in self._clauses:
                    pyParser.load(clauses)
                tree = ast.parse(textwrap.dedent(text).strip())
                yield pyParser, ast.unparse(_TuplesLast({n for n, _ in predicates}).visit(tree))
            except Error:
                raise
            except Exception as error:
                raise DatalogError(f"{text.strip()!r}: {self._cause(error)}") from error
            finally:
                pyEngine.Python_resolvers.clear()
                pyEngine.Python_resolvers.update(resolvers)
                pyEngine.Float_Precision = precision
                Logic.tl.logic = Logic() if theirs is None else theirs

    def _predicates(self) -> dict[tuple[str, int], Resolver]:
        facts = {(c.__name__, len(_fields(c))): self._facts_of(c) for c in self._kb.vocabulary}
        return facts | {("term", width + 2): _parts for width in range(_MOST_TERM_FIELDS + 1)}

    def _facts_of(self, cls: type[Fact]) -> Resolver:
        def resolve(*known: Any) -> Iterator[tuple[Any, ...]]:
            pattern = having(cls, **dict(zip(_fields(cls), known, strict=True)))
            return map(_values, self._kb.query(pattern))

        return resolve

    def _cause(self, error: Exception) -> str:
        if isinstance(error, SyntaxError):
            return error.msg
        if "without definition" not in str(error):
            return str(getattr(error, "value", error)).splitlines()[0]
        predicate = str(error).rpartition(" ")[2]
        for cls in self._kb.vocabulary:
            if cls.__name__ == predicate.partition("/")[0]:
                return f"{cls.__name__} takes ({', '.join(_fields(cls))})"
        return f"no fact or clause defines {predicate}"


def _fields(cls: type) -> list[str]:
    if dataclasses.is_dataclass(cls):
        return [field.name for field in dataclasses.fields(cls)]
    return [field.name for field in attrs.fields(cls)] if attrs.has(cls) else []


def _values(term: object) -> tuple[Any, ...]:
    return tuple(getattr(term, name) for name in _fields(type(term)))


def _parts(term: Any, *known: Any) -> Iterator[tuple[Any, ...]]:
    if term is ANY:
        raise DatalogError("term(T, ...) needs T to have a value; put it after the fact that has T")
    parts = (type(term).__name__, *_values(term))
    fitting = all(k is ANY or k == part for k, part in zip(known, parts, strict=False))
    is_term = attrs.has(type(term)) or dataclasses.is_dataclass(term)
    if is_term and len(known) == len(parts) and fitting:
        yield (term, *parts)


def _adapted(resolver: Resolver) -> Resolver:
    """Give a resolver plain values, with ANY for those that are not known."""
    return lambda *terms: resolver(*map(_plain, terms))


def _plain(term: Any) -> Any:
    if term.is_const():
        return term.id
    if hasattr(term, "__len__"):
        raise DatalogError("pass a tuple whole, and take it apart after: p(T) & (T == (X, Y))")
    return ANY


class _TuplesLast(ast.NodeTransformer):
    """Turns `CityAt(C, (X, Y))` into `CityAt(C, T) & (T == (X, Y))`.

    pyDatalog fails on a resolver's answer when the goal has a tuple with variables in it.
    """

    def __init__(self, predicates: set[str]) -> None:
        self._predicates = predicates
        self._made = 0

    def visit_UnaryOp(self, node: ast.UnaryOp) -> ast.AST:
        return node  # Under a negation, every variable already has a value.

    def visit_Call(self, node: ast.Call) -> ast.AST:
        goal: ast.expr = node
        for position, argument in enumerate(node.args):
            open_tuple = isinstance(argument, ast.Tuple) and "Name(" in ast.dump(argument)
            if open_tuple and getattr(node.func, "id", None) in self._predicates:
                self._made += 1
                node.args[position] = whole = ast.Name(f"{_WHOLE}{self._made}")
                goal = ast.BinOp(goal, ast.BitAnd(), ast.Compare(whole, [ast.Eq()], [argument]))
        return goal


def _sorted(answers: list[tuple[Any, ...]]) -> list[tuple[Any, ...]]:
    try:
        return sorted(answers)
    except TypeError:
        return sorted(answers, key=repr)
