"""An experta `KnowledgeEngine` class as a pack.

experta's matcher never runs. Each of its rules becomes one rule for each kind of fact that it
declares, and its body is called as a computed function.
"""

import copy
import inspect
import itertools
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from types import ModuleType
from typing import Any

import attrs

from freeciv_tms import facts as game_facts
from freeciv_tms.bridges._experta_actions import REFUSED, Body, refusal
from freeciv_tms.bridges._experta_conditions import (
    Conditions,
    Context,
    Forks,
    is_plain,
    parts,
)
from freeciv_tms.bridges._experta_facts import Key, Translator, assemble, entries, field_names, fits
from freeciv_tms.bridges._experta_import import import_experta
from freeciv_tms.engine import (
    ANY,
    Fact,
    FactError,
    KnowledgeBase,
    Pack,
    Rule,
    RuleError,
    computed,
    one_of,
    when,
)


class ExpertaPack(Pack):
    """The rules of an unmodified experta engine class, with retraction and explanations.

    An experta fact class stands for the class of the same name in `vocabulary`, which lists classes
    or modules of them. `deffacts` are the keywords that `reset()` would be given. A rule's body
    may be run many times, and must do nothing but declare. One that declares nothing is left out.
    """

    def __init__(
        self,
        engine: type,
        *,
        name: str | None = None,
        vocabulary: Iterable[type | ModuleType] = (game_facts,),
        deffacts: Mapping[str, Any] | None = None,
    ) -> None:
        experta = import_experta()
        if not (isinstance(engine, type) and issubclass(engine, experta.KnowledgeEngine)):
            raise RuleError(f"{engine!r} is not a subclass of experta's KnowledgeEngine")
        super().__init__(name or engine.__name__)
        # Read statically: a Rule rebinds itself to whichever instance last looked at it.
        members = inspect.getmembers_static(engine)
        rules = [(key, member) for key, member in members if isinstance(member, experta.Rule)]
        rules.sort(key=lambda entry: entry[1]._wrapped.__code__.co_firstlineno)
        self._translator = Translator(dict(_by_name(vocabulary)), _keys(rule for _, rule in rules))
        self._engine = _unwired(engine)
        for key, member in members:
            if isinstance(member, experta.DefFacts) and key != "_declare_initial_fact":
                self._add_deffacts(key, member._wrapped, deffacts or {})
        for key, rule in rules:
            try:
                conclusions = self._conclusions(rule, engine)
            except (RuleError, FactError) as error:
                code = rule._wrapped.__code__
                place = f"rule {self.name}.{key} ({code.co_filename}:{code.co_firstlineno})"
                refused = RuleError(f"{place}: {error}")
                refused.file, refused.line = code.co_filename, code.co_firstlineno
                raise refused from None
            self._add_rule(key, rule, conclusions)

    def fact(self, fact: Any) -> Fact:
        """An experta fact as this pack's rules know it: the form to tell, retract or ask about."""
        if not isinstance(fact, self._translator.experta.Fact):
            raise FactError(f"{fact!r} is not an experta fact")
        converted: Fact = self._translator.inward(fact)
        return converted

    def facts(self, kb: KnowledgeBase) -> list[Any]:
        """The beliefs of the experta classes that this pack has met, as experta facts."""
        believed = (fact for cls in self._translator.origins() for fact in kb.query(cls))
        return list(map(self._translator.outward, believed))

    def _add_deffacts(self, name: str, function: Any, keywords: Mapping[str, Any]) -> None:
        def rule() -> Rule:
            return when().then(*declared)

        try:
            declared = list(map(self._translator.inward, _invoke(function, self._engine, keywords)))
        except TypeError as error:
            raise RuleError(f"{self.name}.{name}: {error}; pass it in deffacts=") from error
        if declared:
            self.rule(_disguised(rule, function, ()), name=name, variables=())

    def _conclusions(self, rule: Any, engine: type) -> list[Fact]:
        body = Body(rule._wrapped, engine, self._translator)
        body.check()
        if not (body.mentions("declare") or body.mentions("duplicate")):
            return []
        found = body.conclusions()
        if body.mentions("duplicate") or body.mentions("copy"):
            matched = (
                p for p in parts(tuple(rule)) if isinstance(p, self._translator.experta.Fact)
            )
            found += [body.anything(type(pattern)) for pattern in matched if pattern.__bind__]
        if not found:
            raise RuleError("cannot tell what it declares; construct the facts in its body")
        return list(dict.fromkeys(found))

    def _add_rule(self, name: str, rule: Any, conclusions: list[Fact]) -> None:
        def declares(**values: Any) -> list[Fact]:
            declared = self._run(rule._wrapped, values)
            for fact in declared:
                if not any(fits(conclusion, fact) for conclusion in conclusions):
                    raise RuleError(f"it declared {fact!r}, which its body does not construct")
            return declared

        forks = Forks(rule)
        cases = list(itertools.product(forks.ways(rule), conclusions))
        for number, (elements, conclusion) in enumerate(cases, 1):
            label = f"{name}#{number}" if len(cases) > 1 else name
            self._add_case(label, rule._wrapped, forks, elements, conclusion, computed(declares))

    def _add_case(
        self,
        name: str,
        body: Any,
        forks: Forks,
        elements: list[Any],
        conclusion: Fact,
        declares: Any,
    ) -> None:
        def rule(**symbols: Any) -> Rule:
            spare = (symbols[each] for each in spares)
            context: Context = {}
            conditions = Conditions(self._translator, forks, symbols, spare).of(elements, context)
            head = _with_variables(conclusion, spare)
            # The last argument keeps the call symbolic when the rule has no variable of its own.
            declared = declares(**context, _=one_of([None]))
            return when(*conditions, one_of(declared) == head).then(head)

        experta = self._translator.experta
        scopes = experta.NOT | experta.EXISTS | experta.FORALL
        outside = [part for e in elements if not isinstance(e, scopes) for part in parts(e)]
        fields = (part for part in outside if not isinstance(part, experta.Fact))
        names = list(dict.fromkeys(n for part in fields if (n := getattr(part, "__bind__", None))))
        spares = [f"_{n}" for n in range(self._most_variables((*elements, conclusion)))]
        self.rule(_disguised(rule, body, names), name=name, variables=[*names, *spares])

    def _most_variables(self, elements: tuple[Any, ...]) -> int:
        facts = [
            part for part in parts(elements) if isinstance(part, self._translator.experta.Fact)
        ]
        fields = sum(len(field_names(self._translator.class_for(type(fact)))) for fact in facts)
        return fields + sum(1 for _ in parts(elements))

    def _run(self, body: Callable[..., Any], values: Mapping[str, Any]) -> list[Fact]:
        """Call a rule's body on a copy of the engine that collects what is declared."""
        declared: list[Any] = []

        def declare(*facts: Any) -> Any:
            declared.extend(facts)
            return facts[-1] if facts else None

        engine = copy.copy(self._engine)
        engine.declare = declare
        outward = self._translator.outward
        _invoke(body, engine, {name: outward(v) for name, v in values.items() if name != "_"})
        return list(map(self._translator.inward, declared))


def _by_name(vocabulary: Iterable[type | ModuleType]) -> Iterator[tuple[str, type]]:
    for entry in vocabulary:
        for cls in vars(entry).values() if isinstance(entry, ModuleType) else [entry]:
            # A term without fields, such as Action, is only a base for others.
            if (
                isinstance(cls, type)
                and attrs.has(cls)
                and (issubclass(cls, Fact) or field_names(cls))
            ):
                yield cls.__name__, cls


def _keys(rules: Iterable[Any]) -> dict[type, list[Key]]:
    keys: dict[type, list[Key]] = defaultdict(list)
    for pattern in parts(tuple(rules)):
        if isinstance(pattern, import_experta().Fact):
            keys[type(pattern)] += [key for key in entries(pattern) if is_plain(type(pattern), key)]
    return keys


def _unwired(engine: type) -> Any:
    """An instance with the attributes that its own __init__ sets, but no Rete network."""

    def refuser(name: str) -> property:
        def refuse(_: Any) -> None:
            raise refusal(name)

        return property(refuse, lambda _, value: None)

    idle = {"changes": lambda *_: ([], []), "reset": lambda _: None}
    matcher = type("Idle", (import_experta().abstract.Matcher,), idle)
    members = {"__matcher__": matcher, **{name: refuser(name) for name in REFUSED}}
    try:
        return type(engine.__name__, (engine,), members)()
    except TypeError as error:
        raise RuleError(f"{engine.__name__}() cannot be made: {error}") from error


def _invoke(function: Callable[..., Any], engine: Any, values: Mapping[str, Any]) -> Any:
    """Call a method with those of the values that it has parameters for."""
    code = inspect.unwrap(function).__code__
    if not code.co_flags & inspect.CO_VARKEYWORDS:
        wanted = code.co_varnames[1 : code.co_argcount + code.co_kwonlyargcount]
        values = {name: values[name] for name in wanted if name in values}
    return function(engine, **values)


def _with_variables(pattern: Any, spare: Iterator[Any]) -> Any:
    if pattern is ANY:
        return next(spare)
    if type(pattern) is tuple:
        return tuple([_with_variables(part, spare) for part in pattern])
    if attrs.has(cls := type(pattern)):
        return assemble(
            cls, [_with_variables(getattr(pattern, n), spare) for n in field_names(cls)]
        )
    return pattern


def _disguised(rule: Any, original: Any, names: Iterable[str]) -> Callable[..., Rule]:
    """Give a rule the file, line and docstring of the method that it stands for.

    The docstring was not written as a template, so only the names of variables count as blanks.
    """
    rule.__wrapped__ = original
    rule.__doc__ = (original.__doc__ or "").replace("{", "{{").replace("}", "}}")
    for name in names:
        rule.__doc__ = rule.__doc__.replace(f"{{{{{name}}}}}", f"{{{name}}}")
    return rule  # type: ignore[no-any-return]
