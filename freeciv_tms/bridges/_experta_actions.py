"""Reads an experta rule's body for what it may declare, since strata are fixed before it runs.

Every fact that the body or its helpers construct counts as a possible conclusion, with ANY for
whatever is not a literal. Without source code, every class of facts that it names does.
"""

import ast
import inspect
import textwrap
from collections.abc import Callable, Iterator
from types import CodeType, ModuleType
from typing import Any

import attrs

from freeciv_tms.bridges._experta_facts import Key, Slotted, Translator, assemble, field_names
from freeciv_tms.engine import ANY, Fact, RuleError

REFUSED = {
    "modify": "declare the new fact under another name, and both stay for as long as they are true",
    "retract": "a conclusion is withdrawn by itself when its conditions cease to hold",
    "halt": "rules run until nothing more follows",
    "reset": "rules run until nothing more follows",
    "run": "rules run until nothing more follows",
    "facts": "match the facts that the rule needs in its conditions",
}


def refusal(name: str) -> RuleError:
    return RuleError(f"self.{name} has no logical meaning here: {REFUSED[name]}")


class Body:
    """The code of a rule, with the engine's methods and the module's functions that it calls."""

    def __init__(self, function: Callable[..., Any], engine: type, translator: Translator) -> None:
        self._translator = translator
        self._functions = [function]
        for each in self._functions:
            for name in _names(each.__code__):
                helper = inspect.getattr_static(engine, name, _scope(each).get(name))
                ours = inspect.isfunction(helper) and helper.__module__ == function.__module__
                if ours and helper not in self._functions:
                    self._functions.append(helper)

    def mentions(self, name: str) -> bool:
        return any(name in _names(function.__code__) for function in self._functions)

    def check(self) -> None:
        """Refuse what changes or inspects the engine behind the logic's back."""
        for function in self._functions:
            used = _names(function.__code__) & {"modify", "retract", "halt"}
            if tree := _parse(function):
                attributes = (node for node in ast.walk(tree) if isinstance(node, ast.Attribute))
                used = {a.attr for a in attributes if getattr(a.value, "id", None) == "self"}
            for name in REFUSED:
                if name in used:
                    raise refusal(name)

    def conclusions(self) -> list[Fact]:
        found = [pattern for function in self._functions for pattern in self._built_by(function)]
        return list(dict.fromkeys(pattern for pattern in found if isinstance(pattern, Fact)))

    def _built_by(self, function: Callable[..., Any]) -> Iterator[Any]:
        scope, tree = _scope(function), _parse(function)
        if tree is None:
            names = sorted(_names(function.__code__))
            spaces = [scope, *(vars(m) for n in names if isinstance(m := scope.get(n), ModuleType))]
            classes = (self._term_class(space.get(name)) for space in spaces for name in names)
            yield from (self.anything(cls) for cls in classes if cls)
            return
        assigned = _assigned_once(tree)
        for node in (node for statement in tree.body for node in ast.walk(statement)):
            if isinstance(node, ast.Call):
                yield self._pattern(node, scope, assigned)

    def anything(self, cls: type) -> Any:
        ours = self._translator.class_for(cls)
        return assemble(ours, [ANY] * len(field_names(ours)))

    def _term_class(self, value: Any) -> Any:
        if isinstance(value, type) and issubclass(value, self._translator.experta.Fact):
            return self._translator.class_for(value)
        return value if isinstance(value, type) and attrs.has(value) else None

    def _pattern(self, node: ast.expr, scope: dict[str, Any], assigned: dict[str, ast.expr]) -> Any:
        if isinstance(node, ast.Constant) and isinstance(node.value, str | int | None):
            return node.value
        if isinstance(node, ast.Name) and node.id in assigned:
            others = {name: value for name, value in assigned.items() if name != node.id}
            return self._pattern(assigned[node.id], scope, others)
        if not isinstance(node, ast.Call) or not (
            cls := self._term_class(_value(node.func, scope))
        ):
            return ANY
        if any(isinstance(a, ast.Starred) for a in node.args) or not all(
            k.arg for k in node.keywords
        ):
            return self.anything(cls)
        written: dict[Key, ast.expr] = dict(enumerate(node.args))
        written.update((str(keyword.arg), keyword.value) for keyword in node.keywords)
        given = {key: self._pattern(value, scope, assigned) for key, value in written.items()}
        if issubclass(cls, Slotted):
            return assemble(cls, [*((given[k],) if k in given else None for k in cls.keys), ANY])
        named = self._translator.by_field(cls, given)
        return assemble(cls, (named.get(name, ANY) for name in field_names(cls)))


def _names(code: CodeType) -> set[str]:
    inner = (_names(constant) for constant in code.co_consts if isinstance(constant, CodeType))
    return {*code.co_names, *code.co_freevars}.union(*inner)


def _scope(function: Callable[..., Any]) -> dict[str, Any]:
    return {**function.__globals__, **inspect.getclosurevars(function).nonlocals}


def _parse(function: Callable[..., Any]) -> ast.FunctionDef | None:
    try:
        (tree,) = ast.parse(textwrap.dedent(inspect.getsource(function))).body
    except (OSError, SyntaxError, ValueError):
        return None
    return tree if isinstance(tree, ast.FunctionDef) and tree.name == function.__name__ else None


def _value(node: ast.expr, scope: dict[str, Any]) -> Any:
    """What a name, or an attribute of a module, refers to."""
    if isinstance(node, ast.Attribute):
        owner = _value(node.value, scope)
        return getattr(owner, node.attr, None) if isinstance(owner, ModuleType | type) else None
    return scope.get(node.id) if isinstance(node, ast.Name) else None


def _assigned_once(tree: ast.FunctionDef) -> dict[str, ast.expr]:
    nodes = list(ast.walk(tree))
    stores = [n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
    stores += [node.arg for node in nodes if isinstance(node, ast.arg)]
    return {
        target.id: node.value
        for node in nodes
        if isinstance(node, ast.Assign)
        for target in node.targets
        if isinstance(target, ast.Name) and stores.count(target.id) == 1
    }
