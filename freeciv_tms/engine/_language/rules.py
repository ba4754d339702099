"""Rules and packs. A rule is checked when it is defined, and is plain data from then on."""

import copy
import inspect
import sys
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, NewType, TypeVar, cast

import attrs

from freeciv_tms._hints import did_you_mean
from freeciv_tms._pickles import defaults_for_old_pickles
from freeciv_tms.engine._errors import FactError, RuleError, UsageError
from freeciv_tms.engine._language.settings import Tunable
from freeciv_tms.engine._language.steps import Step, binds, readings
from freeciv_tms.engine._language.symbols import Lookup, Symbol
from freeciv_tms.engine._language.tracing import Absence, Scope, trace, unbound
from freeciv_tms.engine._terms.constructors import tracing
from freeciv_tms.engine._terms.facts import Fact, check_template, first_paragraph, show
from freeciv_tms.engine._terms.patterns import Pattern, Var, display, variables

Number = TypeVar("Number", int, float)
Raised = TypeVar("Raised", bound=RuleError)


@attrs.frozen(eq=False)
class Logic:
    """What a rule says: the heads are believed for each match of the steps."""

    steps: tuple[Step, ...]
    heads: tuple[Pattern, ...]
    uses: dict[Var, int]


@defaults_for_old_pickles
@attrs.frozen(eq=False, repr=False)
class Rule:
    """What `when(...).then(...)` returns, and `Pack.rule` completes with a name and a place.

    `pack` is the name of its pack, and `sentence` its docstring before the variables are filled in.
    `types` has the annotations of its variables, as text.
    """

    _logic: Logic
    name: str = ""
    pack: str = ""
    file: str = ""
    line: int = 0
    sentence: str = ""
    types: Mapping[str, str] = attrs.Factory(dict)

    @property
    def reads(self) -> tuple[Fact, ...]:
        """Its patterns, those in absences and aggregates too, with ANY for the variables."""
        return tuple(display(pattern) for pattern, _ in readings(self._logic.steps))

    @property
    def concludes(self) -> tuple[Fact, ...]:
        """Its conclusions, with ANY for the variables and for what is computed from them."""
        return self._conclusions

    @cached_property
    def _conclusions(self) -> tuple[Fact, ...]:
        return tuple(map(display, self._logic.heads))

    def __repr__(self) -> str:
        return f"<Rule {self.pack}.{self.name}>"


def make_rule(conditions: Iterable[Any], conclusions: tuple[Fact, ...]) -> Rule:
    if not conclusions:
        raise RuleError("then(...) needs at least one conclusion")
    for conclusion in conclusions:
        if not isinstance(conclusion, Fact):
            raise RuleError(f"{show(conclusion)} cannot be concluded: write a fact with its class")
    scope = Scope()
    scope.require(conditions)
    heads = scope.conclude(conclusions)
    steps = scope.steps()
    bound = binds(*steps)
    if loose := [var for var in variables(heads) if var not in bound]:
        raise RuleError(unbound(loose))
    return Rule(Logic(steps, heads, scope.uses))


def describe(rule: Rule) -> str:
    """How messages name a rule."""
    return f"rule {rule.pack}.{rule.name} ({rule.file}:{rule.line})"


def blaming(rule: Rule, error: Raised) -> Raised:
    """The error, with the place of the rule that is at fault."""
    error.file, error.line = rule.file, rule.line
    return error


class Pack:
    """A named group of rules, which a knowledge base loads, replaces and unloads as one."""

    _defaults: tuple[tuple[Tunable, Rule], ...] = ()  # each setting, and the rule for its default

    def __init__(self, name: str) -> None:
        if not isinstance(name, str) or not name:
            raise RuleError(f"a pack's name is a string that is not empty, not {name!r}")
        self.name = name
        self._rules: dict[str, Rule] = {}

    @property
    def rules(self) -> tuple[Rule, ...]:
        """Its rules, in the order of their definition."""
        return tuple(self._rules.values())

    @property
    def settings(self) -> tuple[Tunable, ...]:
        """Its settings, in the order of their definition."""
        return tuple(setting for setting, _ in self._defaults)

    def setting(
        self, name: str, default: Number, least: Number, most: Number, meaning: str
    ) -> Number:
        """Declare a threshold or price, and return a value that the pack's rules use as a number.

        It is believed as `Setting("PACK.NAME", value)`. If all three numbers are whole, so must a
        new value be.
        """
        setting = Tunable(f"{self.name}.{name}", default, least, most, meaning)
        try:
            tuned, value = setting.set_to(default)
        except UsageError as error:
            raise RuleError(f"the default of {error}") from None
        sentence = meaning.replace("{", "{{").replace("}", "}}")
        logic = make_rule([Absence((tuned,))], (value,))._logic
        others: list[tuple[Tunable, Rule]] = [
            pair for pair in self._defaults if pair[0].name != setting.name
        ]
        self._defaults = (*others, (setting, Rule(logic, name, self.name, sentence=sentence)))
        return cast(Number, Symbol(Lookup(setting.name)))

    def without(self, *rules: str) -> "Pack":
        """A pack of the same name that lacks the rules with these names."""
        for name in rules:
            if name not in self._rules:
                hint = did_you_mean(name, self._rules, otherwise=f"it has {', '.join(self._rules)}")
                raise UsageError(f"the pack {self.name} has no rule {name!r}{hint}")
        smaller = copy.copy(self)
        smaller._rules = {name: rule for name, rule in self._rules.items() if name not in rules}
        return smaller

    def rule(
        self,
        function: Callable[..., Rule],
        /,
        *,
        name: str | None = None,
        variables: Sequence[str] | None = None,
    ) -> Rule:
        """Add the rule that the function returns when it is run on symbolic parameters.

        The docstring is the sentence that explanations show. A rule replaces an earlier one of the
        same name, except that lambdas, and functions made in a loop, are numbered and all kept.
        With `variables`, the function is passed those by keyword.
        """
        code = getattr(inspect.unwrap(function), "__code__", None)
        file, line = (code.co_filename, code.co_firstlineno) if code else ("<unknown>", 0)
        name = name or self._name_for(function, file, line)
        named = Rule(Logic((), (), {}), name, self.name, file, line)
        try:
            rule = _define(named, function, variables)
        except Exception as error:
            ours = isinstance(error, RuleError | FactError)
            cause = str(error) if ours else f"{type(error).__name__}: {error}"
            raise blaming(named, RuleError(f"{describe(named)}: {cause}")) from error
        for slip in tracing.slips:
            warnings.warn_explicit(f"rule {self.name}.{name}: {slip}", UserWarning, file, line)
        self._rules[name] = rule
        return rule

    def _name_for(self, function: Callable[..., Rule], file: str, line: int) -> str:
        name: str = getattr(function, "__name__", "rule")
        earlier = self._rules.get(name)
        closes = getattr(function, "__closure__", None) or getattr(function, "__defaults__", None)
        if earlier and (
            name == "<lambda>" or (closes and (earlier.file, earlier.line) == (file, line))
        ):
            return f"{name}#{len(self._rules) + 1}"
        return name

    def __repr__(self) -> str:
        return f"<Pack {self.name}: {', '.join(self._rules) or 'no rules'}>"


def all_rules(pack: Pack) -> tuple[Rule, ...]:
    """What a knowledge base loads: the pack's own rules, and those of its settings' defaults."""
    return (*pack.rules, *(rule for _, rule in pack._defaults))


def _define(named: Rule, function: Callable[..., Rule], names: Sequence[str] | None) -> Rule:
    written, parameters = trace(function, names)
    if not isinstance(written, Rule):
        raise RuleError("a rule's function must return when(...).then(...)")
    logic = written._logic
    template = first_paragraph(function.__doc__ if inspect.isroutine(function) else None)
    bound = binds(*logic.steps)
    try:
        spoken = check_template(template, [var.name for var in parameters if var in bound])
    except ValueError as error:
        raise RuleError(str(error)) from None
    for var in parameters:
        if logic.uses.get(var) == 1 and var.name not in spoken and not var.name.startswith("_"):
            raise RuleError(
                f"{var.name} is used only once, so it joins nothing; write ANY if any value will do"
            )
    _check_annotations(function, logic)
    annotations = getattr(function, "__annotations__", {})
    types = {var.name: str(annotations[var.name]) for var in parameters if var.name in annotations}
    return Rule(logic, named.name, named.pack, named.file, named.line, template, types)


def _check_annotations(function: Callable[..., Rule], logic: Logic) -> None:
    """Refuse a variable in a field of another NewType: the usual sign of swapped arguments."""
    annotations = getattr(function, "__annotations__", {})
    kinds = {name: _lineage(each, function.__module__) for name, each in annotations.items()}
    patterns = [pattern for pattern, _ in readings(logic.steps)] + list(logic.heads)
    while patterns:
        cls, *parts = patterns.pop()
        patterns += [part for part in parts if type(part) is tuple]
        for field, part in zip(getattr(cls, "__attrs_attrs__", ()), parts, strict=False):
            if type(part) is Var and (given := kinds.get(part.name)) and field.type is not given[0]:
                wanted = _lineage(field.type, cls.__module__)
                if wanted and given[0] not in wanted and wanted[0] not in given:
                    raise RuleError(
                        f"{part.name} is a {given[0].__name__}, but stands where {cls.__name__}"
                        f" has its {field.name}, a {wanted[0].__name__}; check the argument order"
                    )


def _lineage(annotation: Any, module: str) -> list[Any]:
    """A NewType and those it derives from. Nothing for other annotations."""
    if isinstance(annotation, str):
        annotation = getattr(sys.modules.get(module), annotation, None)
    if not isinstance(annotation, NewType):
        return []
    return [annotation, *_lineage(annotation.__supertype__, module)]
