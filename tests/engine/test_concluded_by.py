import attrs

from freeciv_tms.engine import Fact, KnowledgeBase, Pack, when


@attrs.frozen
class Rain(Fact):
    day: int


@attrs.frozen
class Sprinkler(Fact):
    day: int


@attrs.frozen
class Wet(Fact):
    day: int


pack = Pack("lawn")


@pack.rule
def rained(day):
    return when(Rain(day)).then(Wet(day))


@pack.rule
def watered(day):
    return when(Sprinkler(day)).then(Wet(day))


def test_every_rule_that_concludes_a_fact_is_named_while_it_does():
    kb = KnowledgeBase(pack)
    kb.tell(Rain(1), Sprinkler(1), Sprinkler(2))
    assert [rule.name for rule in kb.concluded_by(Wet(1))] == ["rained", "watered"]
    kb.retract(Rain(1))
    assert [rule.name for rule in kb.concluded_by(Wet(1))] == ["watered"]
    assert kb.concluded_by(Wet(3)) == kb.concluded_by(Sprinkler(2)) == ()
