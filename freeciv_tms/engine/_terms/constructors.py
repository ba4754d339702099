"""Patterns are built by their classes' own constructors, whose checks are meant for values.

So a class with validators, converters or defaults gets a constructor that knows a pattern when it
sees one. Other classes are left as attrs made them, and cost nothing more to build.
"""

import contextlib
import dataclasses
import functools
import inspect
import threading
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import attrs


@attrs.frozen(repr=False)
class Blank:
    """Stands in a fact for a value that is left open, and prints as its label."""

    label: str

    def __repr__(self) -> str:
        return self.label

    def __format__(self, spec: str) -> str:
        return self.label

    def __reduce__(self) -> str | tuple[Any, ...]:
        return "ANY" if self is ANY else (Blank, (self.label,))


ANY: Any = Blank("ANY")
"""Matches any value in a pattern."""


class Unknown:
    """The base of symbols: values that will be known only when a rule matches."""

    __slots__ = ()

    def _converted(self, converter: "Converter") -> "Unknown":
        raise NotImplementedError


class Written(NamedTuple):
    """How a rule built a term: the values that it passed, and the fields that it left out."""

    term: Any
    passed: dict[str, Any]
    omitted: list[str]


class _Tracing(threading.local):
    """Whether this thread is running a rule's function on symbols.

    Of the last one that it ran, `written` has the terms by id, and `slips` says what is legal but
    unlikely to mean what it seems to.
    """

    def __init__(self) -> None:
        self.active = False
        self.written: dict[int, Written] = {}
        self.slips: dict[str, None] = {}


tracing = _Tracing()


def fields_of(cls: type) -> Sequence[Any]:
    if dataclasses.is_dataclass(cls) and not attrs.has(cls):
        return dataclasses.fields(cls)
    return getattr(cls, "__attrs_attrs__", ())


def open_parts(value: object) -> Iterator[Blank | Unknown]:
    """The blanks and symbols in a value, at any depth."""
    if isinstance(value, Blank | Unknown):
        yield value
    elif isinstance(value, tuple | list):
        for part in value:
            if type(part) is not str and type(part) is not int:
                yield from open_parts(part)
    elif fields := fields_of(type(value)):
        yield from open_parts([getattr(value, field.name, None) for field in fields])


def _is_open(value: object) -> bool:
    return next(open_parts(value), None) is not None


def _has_blank(value: object) -> bool:
    return any(type(part) is Blank for part in open_parts(value))


@attrs.frozen
class Converter:
    """The converter of a field. It pickles even if the function itself does not."""

    cls: type
    name: str

    def __call__(self, value: Any, term: Any = None) -> Any:
        field = getattr(attrs.fields(self.cls), self.name)
        convert = field.converter
        if not isinstance(convert, attrs.Converter):
            return convert(value)
        full: Any = convert
        return full.converter(value, *[term] * full.takes_self, *[field] * full.takes_field)


def admit_patterns(cls: Any) -> None:
    """Let the constructor that attrs wrote take blanks and symbols, and note what a rule omits."""
    fields, init = attrs.fields(cls), cls.__init__
    checks = hasattr(cls, "__attrs_post_init__") or any(f.validator or f.converter for f in fields)
    defaults = any(field.default is not attrs.NOTHING for field in fields)
    if "__attrs_init__" in vars(cls) or not (checks or defaults):
        return

    @functools.wraps(init)
    def construct(term: Any, /, *arguments: Any, **keywords: Any) -> None:
        is_pattern = checks and _is_open((*arguments, *keywords.values()))
        if not is_pattern:
            init(term, *arguments, **keywords)
        if is_pattern or tracing.active:
            bound = inspect.signature(init).bind(term, *arguments, **keywords).arguments
            passed = {field.name: bound[field.alias] for field in fields if field.alias in bound}
            if is_pattern:
                _build_pattern(term, passed)
            if tracing.active:
                omitted = [f.name for f in fields if f.init and f.name not in passed]
                tracing.written[id(term)] = Written(term, passed, omitted)

    cls.__init__ = construct


def _build_pattern(term: Any, passed: dict[str, Any]) -> None:
    """Set the fields without validating. One that is derived from a blank is a blank too."""
    blank = _has_blank(tuple(passed.values()))
    for field in attrs.fields(type(term)):
        value = passed[field.name] if field.name in passed else _default(term, field, blank)
        if field.converter and not _has_blank(value):
            value = _convert(Converter(type(term), field.name), value, term)
        object.__setattr__(term, field.name, value)
    if not blank and hasattr(term, "__attrs_post_init__"):
        with contextlib.suppress(Exception):  # It may derive a field, or refuse a symbol.
            term.__attrs_post_init__()


def _default(term: Any, field: Any, blank: bool) -> Any:
    default = field.default
    if not hasattr(default, "factory"):
        return ANY if default is attrs.NOTHING else default
    if not default.takes_self:
        return default.factory()
    with contextlib.suppress(Exception):
        return ANY if blank else default.factory(term)
    return ANY


def _convert(converter: Converter, value: Any, term: Any) -> Any:
    """A converter that cannot work on a symbol is put off until the symbol has a value."""
    try:
        return converter(value, term)
    except Exception:
        if not _is_open(value):
            raise
        return value._converted(converter) if isinstance(value, Unknown) else value


def skip_for_patterns(post_init: Callable[..., None]) -> Callable[..., None]:
    """A dataclass's `__post_init__` that leaves patterns alone, with ANY for what it derives."""

    @functools.wraps(post_init)
    def check(term: Any, /, *arguments: Any) -> None:
        if not _is_open(term):
            post_init(term, *arguments)
            return
        for field in fields_of(type(term)):
            if not field.init:
                object.__setattr__(term, field.name, ANY)

    return check
