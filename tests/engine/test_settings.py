"""A pack's thresholds can be changed, and one of its rules left out."""

import pickle

import attrs
import pytest

from freeciv_tms.engine import (
    ANY,
    Fact,
    KnowledgeBase,
    Pack,
    RuleError,
    Setting,
    UsageError,
    absent,
    when,
)


@attrs.frozen
class Load(Fact):
    host: str
    percent: int


@attrs.frozen
class Alarm(Fact):
    host: str
    limit: int


@attrs.frozen
class Calm(Fact):
    pass


pack = Pack("watch")
LIMIT = pack.setting("limit", 80, 0, 100, "A load of this {many} percent is too much.")


@pack.rule
def alarm(host, percent):
    return when(Load(host, percent), percent >= LIMIT).then(Alarm(host, LIMIT))


@pack.rule
def calm(percent):
    return when(absent(Load(ANY, percent), percent >= LIMIT // 2)).then(Calm())


def test_rules_follow_a_setting_and_return_to_its_default():
    kb = KnowledgeBase(pack)
    kb.tell(Load("a", 30))
    assert (kb.query(Alarm), Calm() in kb) == ([], True)
    kb.replace("mine", pack.settings[0].set_to(20))
    assert (kb.query(Alarm), Calm() in kb) == ([Alarm("a", 20)], False)
    assert kb.query(Setting) == [Setting("watch.limit", 20)]
    kb.replace("mine", ())
    assert set(pickle.loads(pickle.dumps(kb))) == {
        Load("a", 30),
        Calm(),
        Setting("watch.limit", 80),
    }


def test_a_proof_cites_the_setting_and_its_sentence():
    kb = KnowledgeBase(pack)
    kb.tell(Load("a", 90))
    proof = str(kb.why(Alarm("a", 80)))
    assert "The setting watch.limit is 80." in proof
    assert "A load of this {many} percent is too much." in proof


@pytest.mark.parametrize("value", [101, -1, 2.5, "9", float("nan")])
def test_a_value_out_of_range_is_refused(value):
    with pytest.raises(UsageError, match="limit is a whole number from 0 to 100"):
        pack.settings[0].set_to(value)


def test_a_default_out_of_range_is_refused():
    with pytest.raises(RuleError, match=r"default of p\.x is a number from 0 to 1, not 1\.5"):
        Pack("p").setting("x", 1.5, 0, 1, "")


def test_a_rule_is_left_out_of_a_copy():
    smaller = pack.without("calm")
    assert (smaller.rules, smaller.settings) == ((alarm,), pack.settings)
    assert pack.rules == (alarm, calm)
    with pytest.raises(UsageError, match="no rule 'alram'; did you mean 'alarm'"):
        pack.without("alram")
