"""why, why_not and why_withdrawn, as data and in each rendering."""

import json

import pytest

from freeciv_tms.engine import (
    ANY,
    KnowledgeBase,
    Not,
    NotBelieved,
    absent,
    implies,
    total,
    when,
)
from tests.engine.town import Build, Flag, Has, Linked, Plan, Size, Unit, a, b, c, pack_of, spread

MINT = Plan(Build("Ur", "Mint"))


def costly(city, upkeep):
    """{city} pays a lot."""
    return when(Size(city, ANY), total(upkeep, Unit(city, ANY, upkeep)) > 3).then(Flag(city))


def mint(city, size):
    """At size {size}, {city} can afford a Mint."""
    return when(Flag(city), Size(city, size), size >= 4, absent(Has(city, "Mint"))).then(
        Plan(Build(city, "Mint"))
    )


@pytest.fixture
def kb():
    kb = KnowledgeBase(pack_of(costly, mint, spread))
    kb.replace("game", [Size("Ur", 5), Unit("Ur", 1, 2), Unit("Ur", 2, 2)])
    return kb


def test_why_reads_as_sentences(kb):
    assert str(kb.why(MINT)).splitlines() == [
        "We could build a Mint in Ur.",
        "| At size 5, Ur can afford a Mint.  [town.mint]",
        "  Ur holds.",
        "  | Ur pays a lot.  [town.costly]",
        "    Ur has size 5.  [game]",
        '    The total upkeep over "Ur pays <upkeep> for unit any number" is 4.',
        "      Ur pays 2 for unit 1.  [game]",
        "      Ur pays 2 for unit 2.  [game]",
        "  Ur has size 5.  [game]",
        "  Not so: Ur has a Mint.",
    ]


def test_why_can_stop_early_and_is_a_snapshot(kb):
    proof = kb.why(MINT, depth=2)
    kb.replace("game", [])
    assert [(step.kind, step.premises) for step in proof.premises] == [
        ("rule", ()),
        ("told", ()),
        ("absent", ()),
    ]
    with pytest.raises(NotBelieved, match="ask why_not"):
        kb.why(MINT)


def test_json_is_a_flat_list_in_which_shared_steps_occur_once(kb):
    steps = json.loads(json.dumps(kb.why(MINT).to_json()))["steps"]
    assert steps[0] | {"premises": None} == {
        "kind": "rule",
        "holds": True,
        "sentence": "We could build a Mint in Ur.",
        "fact": "Plan(Build('Ur', 'Mint'))",
        "reason": "At size 5, Ur can afford a Mint.",
        "pack": "town",
        "rule": "mint",
        "bindings": {"city": "Ur", "size": 5},
        "source": None,
        "value": None,
        "premises": None,
    }
    assert steps[0]["premises"][1] == steps[1]["premises"][0]


def test_users_text_stays_text():
    kb = KnowledgeBase()
    kb.assume(Flag('<b>"\\\x1b[31m{x}'), source="<i>", reason="a\nb & <u>")
    kb.constrain(implies(kb.assumptions[0], a))
    proof = kb.why(a)
    assert not any(markup in proof._repr_html_() for markup in ("<b>", "<i>", "<u>"))
    assert proof._repr_html_().count("<details") == proof._repr_html_().count("</details>") == 1
    assert '<b>\\"\\\\' in proof.to_dot()
    assert "\x1b" not in str(proof) + proof.to_dot()


def test_why_not_follows_a_miss_down_to_the_aggregate(kb):
    kb.retract(Unit("Ur", 2, 2))
    assert str(kb.why_not(Plan(Build("Ur", ANY)))).splitlines() == [
        "Not believed: We could build a ANY in Ur.",
        "  mint would conclude it, but for this:",
        "  | At size 5, Ur can afford a Mint.  [town.mint]",
        "    Not believed: Ur holds.",
        "      costly would conclude it, but for this:",
        "      | Ur pays a lot.  [town.costly]",
        "        The test 2 > 3 fails.",
        '          The total upkeep over "Ur pays <upkeep> for unit any number" is 2.',
        "            Ur pays 2 for unit 1.  [game]",
    ]


def test_why_not_shows_a_failed_test_with_its_values(kb):
    kb.update([Size("Ur", 3)], [Size("Ur", 5)])
    *_, test = kb.why_not(MINT).walk()
    assert test.sentence == "The test size >= 4 fails: 3 >= 4."


def test_why_not_shows_a_veto_and_a_clause_that_nearly_fires():
    kb = KnowledgeBase()
    kb.constrain(Not(a), Not(b), c)
    kb.tell(a)
    assert [step.fact for step in kb.why_not(c).walk()] == [c, None, b]
    kb.assume(Not(c), reason="Vetoed.")
    assert [step.reason for step in kb.why_not(c).premises] == ["Vetoed."]


def test_why_not_ends_on_recursion_and_proves_what_is_believed(kb):
    assert kb.why_not(Linked(1)).premises[0].rule.name == "spread"
    assert kb.why_not(Plan(ANY)).holds


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda kb: kb.retract(Size("Ur", 5)), "It is no longer told."),
        (lambda kb: kb.tell(Has("Ur", "Mint")), "Blocked"),
        (lambda kb: kb.retract(Unit("Ur", 1, 2)), "was 4, and is now 2"),
        (lambda kb: kb.tell(Unit("Ur", 3, -1)), "Ur pays -1 for unit 3"),
        (lambda kb: kb.unload("town"), "no longer loaded"),
    ],
)
def test_why_withdrawn_finds_the_cause_in_the_last_update_only(kb, change, cause):
    change(kb)
    beliefs = set(kb)
    assert cause in str(kb.why_withdrawn(MINT))
    assert set(kb) == beliefs
    kb.tell(a)
    with pytest.raises(NotBelieved, match="last update did not withdraw"):
        kb.why_withdrawn(MINT)
