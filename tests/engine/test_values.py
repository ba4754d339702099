"""Dates, money and other everyday values, and classes with validators, converters and defaults."""

import enum
import itertools
import json
import pickle
import random
import warnings
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, timezone
from decimal import Decimal, localcontext
from fractions import Fraction
from uuid import UUID

import attrs
import pytest

from freeciv_tms.engine import (
    ANY,
    Fact,
    FactError,
    KnowledgeBase,
    RuleError,
    Term,
    best,
    collect,
    greatest,
    having,
    least,
    mean,
    one_of,
    sentence,
    total,
    when,
)
from tests.engine.test_language import VALUES, concluded
from tests.engine.town import Flag, Plan, Size, pack_of


@dataclass(frozen=True)
class Money:
    amount: Decimal
    currency: str


class Level(enum.IntEnum):
    LOW = 1


NOON = datetime(2026, 1, 31, 12)
EVERYDAY = [
    NOON.date(), NOON.time(), NOON, NOON.replace(tzinfo=UTC), timedelta(-1, 2, 3), Decimal("1.1"),
    Decimal(100), Fraction(1, 3), UUID(int=7), b"\xff", frozenset(), frozenset({1, "a", (2, None)}),
    Money(Decimal("2.5"), "EUR"),
]  # fmt: skip


def test_each_is_read_back_matched_and_explained():
    kb = KnowledgeBase(pack_of(lambda value: when(Plan(value)).then(Flag(value))))
    kb.tell(*map(Plan, EVERYDAY + VALUES))
    for value in EVERYDAY:
        assert list(map(repr, kb.query(Flag(value)))) == [repr(Flag(value))]
        assert json.dumps(kb.why(Flag(value)).to_json())
    assert sentence(Flag((NOON.date(), Decimal("1.5"), frozenset("ba")))) == (
        "(2026-01-31, 1.5, {a, b}) holds."
    )
    other = KnowledgeBase()
    other.tell(*map(Flag, (EVERYDAY + VALUES)[::-1]))
    assert other.query(Flag) == kb.query(Flag)


@pytest.mark.parametrize(
    "equal",
    [
        [Decimal("1.1"), Decimal("1.10")],
        [Decimal(100), Decimal("1E+2"), Decimal("100.00")],
        [Decimal(0), Decimal("-0.00")],
        [NOON.replace(tzinfo=UTC), NOON.replace(hour=13, tzinfo=timezone(timedelta(hours=1)))],
        [NOON, NOON.replace(fold=1)],
    ],
)
def test_equal_values_are_read_back_alike_whichever_came_first(equal):
    for order in itertools.permutations(equal):
        kb = KnowledgeBase()
        kb.tell(*map(Plan, order))
        assert list(map(repr, kb)) == [repr(Plan(equal[0]))]


@pytest.mark.parametrize("value", [Decimal("NaN"), time(9, tzinfo=UTC), {1}, bytearray(1)])
def test_what_has_no_settled_value_is_refused(value):
    with pytest.raises(FactError, match="field 'action'"):
        KnowledgeBase().tell(Plan(value))


def test_they_work_in_tests_and_arithmetic():
    def rule(day, amount, tags, tag):
        return when(
            Plan((day, Money(amount, "EUR"), tags)),
            date(2026, 1, 1) < day,
            day.weekday() == 5,
            tag == one_of(tags & frozenset("ab")),
        ).then(Flag((tag, timedelta(1) + day, round(Decimal("1.19") * amount, 2))))

    fact = Plan((NOON.date(), Money(Decimal("9.99"), "EUR"), frozenset("bc")))
    assert concluded(rule, fact) == [("b", date(2026, 2, 1), Decimal("11.89"))]


@pytest.mark.parametrize(
    ("fold", "values", "expected"),
    [
        (total, [Decimal("0.10"), Decimal("0.20"), 1], Decimal("1.3")),
        (total, [Decimal("1e30"), Decimal("0.01"), Decimal("-1e30")], Decimal("0.01")),
        (total, [Fraction(1, 3)] * 3, Fraction(1)),
        (total, [timedelta(1), timedelta(hours=1)], timedelta(hours=25)),
        (total, [1e308, 1e308, -1e308, 0.5], int(1e308)),
        (total, [True, Level.LOW, 0.5], 2.5),
        (mean, [Decimal(1), Decimal("1.25")], Decimal("1.125")),
        (mean, [timedelta(1), timedelta(2)], timedelta(hours=36)),
        (least, [Level.LOW, 5, Decimal(2)], Level.LOW),
        (greatest, [True, Fraction(3, 2), Decimal("1.4"), 0.5], Fraction(3, 2)),
        (greatest, [NOON.date(), date(2025, 12, 31)], NOON.date()),
        (collect, [Decimal(2), 3, Fraction(1, 2)], (Fraction(1, 2), Decimal(2), 3)),
    ],
)
def test_aggregates_are_exact_in_any_order(fold, values, expected):
    def rule(x):
        return when().then(Flag(fold(x, Size(ANY, x))))

    for order in itertools.permutations(values):
        with localcontext(prec=2):
            found = concluded(rule, *itertools.starmap(Size, enumerate(order)))
        assert repr(found) == repr([expected])


def test_equal_keys_tie_whatever_their_types():
    facts = Size("b", Decimal(2)), Size("a", 2), Size("c", Fraction(2)), Size("d", None)
    assert concluded(lambda x, n: when().then(Flag(best(x, n, Size(x, n)))), *facts) == ["a"]


@pytest.mark.parametrize("values", [[Decimal(1), 0.5], [timedelta(1), 1], ["a", 1]])
def test_a_total_of_what_does_not_add_up_is_a_fault(values):
    kb = KnowledgeBase(pack_of(lambda x: when().then(Flag(total(x, Size(ANY, x))))))
    kb.tell(*(Size(n, values[1]) for n in range(50)))
    with pytest.raises(RuleError, match="cannot be added"):
        kb.tell(Size("odd", values[0]))
    assert kb.tell(Size(50, values[1])).only(Flag).added == (Flag(51 * values[1]),)


@pytest.mark.parametrize(
    "fold", [total, mean, least, greatest, collect, lambda x, row: best(x, x // 1, row)]
)
@pytest.mark.parametrize("kinds", [[int, Decimal], [int, float, Fraction]])
def test_a_large_group_that_is_kept_up_agrees_with_one_that_is_folded_afresh(fold, kinds):
    draw, facts = random.Random(1), {}
    kb = KnowledgeBase(pack_of(lambda x: when().then(Flag(fold(x, Size(ANY, x))))))
    for size in [80, *[3] * 30, 1500, 3, 3]:
        for key in draw.sample(range(100 + size), size):
            kind = draw.choice(kinds)
            facts[key] = Size(
                key, kind(draw.randrange(99) if kind is int else f"{draw.random():.2}")
            )
        kb.replace("sizes", facts.values())
        (afresh,) = kb.query(lambda x, result: result == fold(x, Size(ANY, x)))
        assert repr(kb.query(Flag)) == repr([Flag(afresh["result"])])


@attrs.frozen
class Code(Term):
    text: str = attrs.field(converter=lambda text: text.upper())


@attrs.frozen
class Bill(Fact):
    who: str = attrs.field(converter=str, validator=attrs.validators.min_len(1))
    amount: Decimal = attrs.field(converter=Decimal, validator=attrs.validators.ge(0))
    code: Code = attrs.field(validator=attrs.validators.instance_of(Code))


@attrs.frozen(slots=False)
class Due(Fact):
    day: date = attrs.field(converter=date.fromisoformat)
    month: int = attrs.field(init=False)

    def __attrs_post_init__(self):
        object.__setattr__(self, "month", self.day.month)


@dataclass(frozen=True)
class Limit(Fact):
    amount: int

    def __post_init__(self):
        if self.amount < 0:
            raise ValueError("negative")


def test_validators_and_converters_let_patterns_through_and_still_check_values(tmp_path):
    kb = KnowledgeBase(
        pack_of(
            lambda w, n, t, top: when(Bill(w, n, Code(t)), Limit(top), n > top).then(Flag((w, t))),
            lambda n: when(Plan(n)).then(Bill(n, n, Code("new"))),
            lambda day: when(Due(day)).then(Flag(day)),
        )
    )
    kb.tell(Bill("ann", "2.50", Code("a")), Limit(2), Plan(7), Due("2026-01-31"))
    assert set(kb.query(Flag)) == {Flag(("ann", "A")), Flag(("7", "NEW")), Flag(NOON.date())}
    assert kb.query(Bill(ANY, "2.5", Code(ANY))) == [Bill("ann", 2.5, Code("A"))]
    assert kb.query(Due(ANY)) == kb.query(having(Due, month=1)) == [Due("2026-01-31")]
    assert str(kb.why(Limit(2))) == "Limit(2)  [told]"
    kb.save(tmp_path / "kb.json")
    restored = KnowledgeBase.restore(tmp_path / "kb.json", *kb.packs)
    assert list(restored) == list(pickle.loads(pickle.dumps(kb))) == list(kb)
    for build in (lambda: Bill("ann", -1, Code("a")), lambda: Limit(-1)):
        with pytest.raises(ValueError, match=r"must be >= 0|negative"):
            build()


@attrs.frozen
class Person(Fact):
    name: str
    income: int | None = None


@pytest.mark.parametrize(
    ("rule", "warning"),
    [
        (lambda n: when(Person(n)).then(Flag(n)), "matches only income=None; write having"),
        (lambda n: when(Plan((Person(name=n),))).then(Flag(n)), "leaves out income"),
        (lambda n: when(Plan(n), (n is not None) & (n > 1)).then(Flag(n)), "rather than `is`"),
        (lambda n: when(Plan(n), (n > 1) | Flag(n)).then(Flag(n)), "join only tests"),
        (lambda n: when(Person(n, None)).then(Flag(n)), None),
        (lambda n: when(having(Person, name=n)).then(Flag(n)), None),
        (lambda n: when(Plan(n)).then(Person(n)), None),
    ],
)
def test_a_likely_slip_is_warned_of_and_still_loads(rule, warning):
    with warnings.catch_warnings(record=True, action="always") as heard:
        assert len(pack_of(rule).rules) == 1
    assert [(each.filename, warning in str(each.message)) for each in heard] == [
        (__file__, True)
    ] * bool(warning)


def test_a_model_that_is_no_fact_is_told_so_even_if_it_can_be_iterated():
    class Model:
        def __iter__(self):
            yield "name", "ann"

    with pytest.raises(FactError, match="a subclass of Fact"):
        KnowledgeBase().tell(Model())
