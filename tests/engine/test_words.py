"""`having`, `either`, `for_all`, `mean`, `collect` and `best`, as a user meets them."""

import attrs
import pytest

from freeciv_tms.engine import (
    ANY,
    Fact,
    FactError,
    KnowledgeBase,
    Pack,
    RuleError,
    absent,
    best,
    collect,
    count,
    either,
    for_all,
    having,
    mean,
    when,
)


@attrs.frozen
class Bill(Fact):
    """{who} owes {amount} for {item}."""

    who: str
    item: str
    amount: int


@attrs.frozen
class Paid(Fact):
    """{item} is paid for."""

    item: str


@attrs.frozen
class Member(Fact):
    """{who} is a member."""

    who: str


@attrs.frozen
class Note(Fact):
    """{who}: {what}."""

    who: str
    what: object


BILLS = Bill("ann", "tea", 3), Bill("ann", "pie", 9), Bill("ann", "jam", 9), Bill("bob", "ale", 5)


def base(*rules, pack=None):
    pack = pack or Pack("p")
    for number, rule in enumerate(rules):
        pack.rule(rule, name=f"r{number}")
    kb = KnowledgeBase(pack)
    kb.tell(*BILLS, Member("ann"), Member("eve"))
    return kb


def notes(kb):
    return {note.who: note.what for note in kb.query(Note)}


def test_having_leaves_the_other_fields_open():
    kb = base(lambda w: when(having(Bill, who=w, amount=9)).then(Note(w, "dear")))
    assert notes(kb) == {"ann": "dear"}
    assert kb.query(having(Bill, who="bob")) == [Bill("bob", "ale", 5)]
    with pytest.raises(FactError, match=r"no field 'amont'.*amount"):
        having(Bill, amont=3)


def test_either_binds_what_every_alternative_binds():
    kb = base(lambda w, n: when(either(Member(w), when(Bill(w, ANY, n), n > 4))).then(Note(w, 1)))
    assert set(notes(kb)) == {"ann", "bob", "eve"}
    assert not kb.retract(Member("ann")).only(Note)
    assert [step.fact for step in kb.why(Note("ann", 1)).premises] == [Bill("ann", "jam", 9)]
    assert kb.retract(*BILLS[1:3]).only(Note).removed == (Note("ann", 1),)
    assert "No longer: ann owes 9 for jam." in str(kb.why_withdrawn(Note("ann", 1)))
    assert str(kb.why_not(Note("ann", 1))).splitlines()[2:] == [
        "    None of these alternatives holds:",
        "      Not believed: ann is a member.",
        "      | Nothing states it, and no rule concludes it.",
        "      The test n > 4 fails: 3 > 4.",
    ]


def test_either_counts_a_case_once_and_waits_for_its_variables():
    kb = base()
    cases = kb.query(
        lambda n, w, a: n == count(either(Member(w), a > 4, absent(Paid(ANY))), Bill(w, ANY, a))
    )
    assert cases == [{"n": 4}]


def test_a_variable_that_one_alternative_lacks_cannot_be_concluded():
    with pytest.raises(RuleError, match=r"nothing gives w a value.*every alternative"):
        base(lambda w: when(either(Member(w), Paid("tea"))).then(Note(w, 1)))


def test_many_eithers_are_not_multiplied_out():
    def rule():
        groups = [either(*(Paid(f"{n}{x}") for x in "abc")) for n in range(40)]
        return when(*groups).then(Note("all", 1))

    kb = base(rule)
    assert kb.tell(*(Paid(f"{n}c") for n in range(40))).only(Note)
    assert len(kb.why(Note("all", 1)).premises) == 40


def test_for_all_names_the_exception():
    kb = base(lambda w, i: when(Member(w), for_all(Bill(w, i, ANY), Paid(i))).then(Note(w, "ok")))
    kb.tell(Paid("tea"), Paid("jam"))
    assert set(notes(kb)) == {"eve"}
    exception = kb.why_not(Note("ann", "ok")).premises[0].premises[0]
    assert exception.sentence.startswith("Not in every case of")
    assert [(step.fact, step.holds) for step in exception.premises] == [
        (Bill("ann", "pie", 9), True),
        (Paid("pie"), False),
    ]
    kb.tell(Paid("pie"))
    assert 'In every case of "ann owes any amount for <i>": <i> is paid for.' in str(
        kb.why(Note("ann", "ok"))
    )


@pytest.mark.parametrize(
    ("fold", "before", "after", "words"),
    [
        (lambda i, n, bill: mean(n, bill), {"ann": 7}, {"ann": 6}, "The mean n over"),
        (
            lambda i, n, bill: collect(n, bill),
            {"ann": (3, 9, 9), "eve": ()},
            {"ann": (3, 9), "eve": ()},
            "The list of each n over",
        ),
        (
            lambda i, n, bill: best(i, 2 * n, bill),
            {"ann": "jam"},
            {"ann": "pie"},
            "The i with the greatest 2 * n over",
        ),
    ],
)
def test_the_aggregates_follow_a_retraction(fold, before, after, words):
    kb = base(lambda w, _i, n: when(Member(w)).then(Note(w, fold(_i, n, Bill(w, _i, n)))))
    assert notes(kb) == before
    kb.retract(Bill("ann", "jam", 9))
    assert notes(kb) == after
    assert words in str(kb.why(Note("ann", after["ann"]))).replace("_i", "i")
    assert f"is {after['ann']!r}, not" in str(kb.why_not(Note("ann", before["ann"])))


def test_settings_work_inside_the_new_words():
    pack = Pack("p")
    limit = pack.setting("limit", 4, 0, 100, "A bill above this is large.")

    def rule(w, i, n):
        return when(
            either(Member(w), when(Bill(w, ANY, n), n > limit)),
            for_all(Bill(w, ANY, n), n < 3 * limit),
        ).then(Note(w, best(i, -abs(n - limit), Bill(w, i, n))))

    kb = base(rule, pack=pack)
    assert notes(kb) == {"ann": "tea", "bob": "ale"}
    kb.tell(*pack.settings[0].set_to(8))
    assert notes(kb) == {"ann": "jam"}
