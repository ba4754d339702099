"""Facts and terms as users see them: frozen attrs values that print as Python and as sentences."""

import dataclasses
import functools
import string
from collections.abc import Callable, Collection, Mapping
from itertools import takewhile
from typing import Any, TypeVar

import attrs

from freeciv_tms.engine._errors import FactError, RuleError
from freeciv_tms.engine._terms.constructors import ANY as ANY
from freeciv_tms.engine._terms.constructors import Blank as Blank
from freeciv_tms.engine._terms.constructors import (
    admit_patterns,
    fields_of,
    skip_for_patterns,
    tracing,
)

T = TypeVar("T")
_FORMATTER = string.Formatter()


class PerClass(dict[type, T]):
    """A value for each class, worked out when the class is first met."""

    def __init__(self, make: Callable[[type], T]) -> None:
        self._make = make

    def __missing__(self, cls: type) -> T:
        self[cls] = value = self._make(cls)
        return value


def per_class(make: Callable[[type], T]) -> Callable[[type], T]:
    return PerClass(make).__getitem__


class Term:
    """An optional base for frozen attrs values inside facts.

    They then print positionally, and their validators and converters let patterns through.
    """

    __slots__ = ()

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        # attrs writes its own __repr__ unless it finds one in the class itself.
        if "__repr__" not in vars(cls):
            cls.__repr__ = cls.__repr__  # type: ignore[method-assign]
        if check := vars(cls).get("__post_init__"):
            cls.__post_init__ = skip_for_patterns(check)  # type: ignore[attr-defined]

    @classmethod
    def __attrs_init_subclass__(cls) -> None:
        admit_patterns(cls)

    def __repr__(self) -> str:
        return _positional(self)


class Fact(Term):
    """The base of facts. Decorate a subclass with `@attrs.frozen`; its docstring is its sentence.

    Fields hold strings, numbers, booleans, None, dates and times, UUIDs, bytes, enum members,
    tuples, frozensets, and frozen attrs values or dataclasses, nested to any depth.
    """

    __slots__ = ()

    def __bool__(self) -> bool:
        if tracing.active:
            raise RuleError(
                f"{self!r} has no truth value inside a rule, so `and`, `or`, `not` and `if` do not"
                " work on it; separate conditions with commas, negate with absent(...), and list"
                " alternatives in either(...)"
            )
        return True


@attrs.frozen
class Not(Fact):
    """The fact is false, which is more than its not being believed."""

    fact: Any


def is_term(value: object) -> bool:
    return is_term_class(type(value))


@per_class
def is_term_class(cls: type) -> bool:
    return (hasattr(cls, "__attrs_attrs__") and cls is not Blank) or is_frozen(cls)


def is_frozen(cls: type) -> bool:
    """Whether it is a frozen attrs class or a frozen dataclass."""
    if attrs.has(cls):
        return cls is not Blank and "frozen" in getattr(cls.__setattr__, "__name__", "")
    return bool(getattr(getattr(cls, "__dataclass_params__", None), "frozen", False))


@per_class
def field_names(cls: type) -> tuple[str, ...]:
    return tuple(field.name for field in fields_of(cls))


def show(value: object) -> str:
    """The value as a Python expression, with terms written positionally."""
    if is_term(value) and not isinstance(value, Term):
        return _positional(value)
    if type(value) is tuple:
        return f"({', '.join(map(show, value))}{',' * (len(value) == 1)})"
    if type(value) is frozenset and value:
        return f"frozenset({{{', '.join(sorted(map(show, value)))}}})"
    return repr(value)


def _positional(term: object) -> str:
    fields = (show(getattr(term, name)) for name in field_names(type(term)))
    return f"{type(term).__name__}({', '.join(fields)})"


def sentence(term: object) -> str:
    """A fact or term in words: the first paragraph of its class's docstring, with the fields in.

    One without a docstring reads as it prints.
    """
    if not is_term(term):
        raise FactError(f"{term!r} is neither a fact nor a frozen attrs value")
    if isinstance(term, Not):
        return f"Ruled out: {_words(term.fact)}."
    template = template_of(type(term))
    if not template:
        return show(term)
    values = {
        name: _any(name) if (value := getattr(term, name)) is ANY else value
        for name in field_names(type(term))
    }
    return fill(template, values)


def _any(field: str) -> Blank:
    return Blank(f"any {field.replace('_', ' ')}")


@per_class
def template_of(cls: type) -> str:
    template = first_paragraph(cls.__doc__)
    if dataclasses.is_dataclass(cls) and template.startswith(f"{cls.__name__}("):
        return ""  # A dataclass without a docstring is given its signature for one.
    try:
        check_template(template, field_names(cls))
    except ValueError as error:
        raise FactError(f"{cls.__name__}: {error}") from None
    return template


def first_paragraph(docstring: str | None) -> str:
    lines = takewhile(str.strip, (docstring or "").strip().splitlines())
    return " ".join(" ".join(lines).split())


def check_template(template: str, known: Collection[str]) -> list[str]:
    """The names that a sentence mentions. Raises ValueError unless all of them are known."""
    try:
        fields = [field for _, field, _, _ in _parse(template) if field is not None]
    except ValueError as error:
        raise ValueError(f"its docstring is no sentence: {error}; double a literal brace") from None
    names = [field.partition(".")[0].partition("[")[0] for field in fields]
    for name in names:
        if name not in known:
            raise ValueError(
                f"its docstring mentions {{{name}}}, but may only mention:"
                f" {', '.join(known) or 'nothing'}"
            )
    return names


def fill(template: str, values: Mapping[str, object]) -> str:
    """The sentence with values in it. One that does not suit its place is written plainly."""
    words = []
    for text, field, spec, conversion in _parse(template):
        words.append(text)
        if field in values and not (spec or conversion):
            words.append(_words(values[field]))
        elif field:
            words.append(_formatted(field, spec, conversion, values))
    return "".join(words)


@functools.lru_cache(maxsize=4096)
def _parse(template: str) -> list[tuple[str, Any, Any, Any]]:
    return list(_FORMATTER.parse(template))


def _formatted(field: str, spec: str, conversion: str | None, values: Mapping[str, object]) -> str:
    try:
        value = _FORMATTER.convert_field(_FORMATTER.get_field(field, (), values)[0], conversion)
    except (AttributeError, LookupError, TypeError, ValueError):
        return field
    try:
        return format(value, fill(spec, values)) if spec else _words(value)
    except (TypeError, ValueError):
        return _words(value)


def _words(value: object) -> str:
    """How a value reads inside a sentence."""
    if type(value) is tuple:
        return f"({', '.join(map(_words, value))})"
    if type(value) is frozenset:
        return f"{{{', '.join(sorted(map(_words, value)))}}}"
    if not is_term(value):
        return str(value)
    if type(value).__str__ is not object.__str__:
        try:
            return str(value)
        except (TypeError, ValueError, AttributeError, LookupError):
            return show(value)  # Its __str__ cannot cope with a blank.
    return sentence(value).removesuffix(".") if isinstance(value, Fact) else show(value)
