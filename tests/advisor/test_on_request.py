"""Facts that are made only on request are there for whoever asks, and change no advice."""

import copy
import inspect
import pickle
from functools import cache

import pytest

from freeciv_tms import Advisor, facts, load_game, rules
from freeciv_tms.engine import ANY, Fact, KnowledgeBase, Not, Pack, when
from freeciv_tms.facts import Build, Disorder, Frontier, Helps, Knows, Plan, Turn
from tests.advisor.games import advice, sample, with_city, with_player
from tests.game.saves import BY_VERSION, CLASSIC

HELP = Helps("Temple", "luxury")
GROUPS = (
    facts.Frontier, facts.FreeLand, facts.Gain, facts.Helps, facts.SiteScore,
    facts.Upkeep, facts.WonderGain, facts.WorkTime,
)  # fmt: skip


@cache
def everything():
    return list(Advisor(sample()).kb)


def all_of(kind):
    return [fact for fact in everything() if type(fact) is kind]


@pytest.mark.parametrize("save", dict.fromkeys([None, CLASSIC, *BY_VERSION.values()]))
def test_asking_changes_neither_the_plans_nor_the_choice(save):
    advisor = Advisor(load_game(save))
    before, choices = advice(advisor), advisor.kb.query(facts.Chosen)
    assert len(advisor.kb)
    assert advisor.kb.query(facts.Chosen) == choices
    assert advice(advisor) == before


def test_each_kind_is_whole_when_it_is_asked_for():
    kb = Advisor(sample()).kb
    kinds = {type(fact) for fact in everything()} - {Not}
    public = [kind for kind in kinds if hasattr(facts, kind.__name__)]
    # JobFor covers the jobs that have been forecast, so it comes last.
    order = {**dict.fromkeys(GROUPS, 1), facts.JobFor: 2}
    for kind in sorted(public, key=lambda kind: (order.get(kind, 0), kind.__name__)):
        assert kb.query(kind) == all_of(kind), kind


@pytest.mark.parametrize("kind", GROUPS)
def test_one_kind_can_be_asked_for_alone(kind):
    assert Advisor(sample()).kb.query(kind) == all_of(kind) != []


def saved(kb, folder):
    kb.save(folder / "kb.json")
    return KnowledgeBase.restore(folder / "kb.json", *kb.packs, types=[facts])


def by_a_rule(kb, folder):
    pack = Pack("reader")

    @pack.rule
    def read():
        """A temple helps."""
        return when(HELP).then(Turn(-1))

    kb.load(pack)
    return Turn(-1) in kb


def by_a_clause(kb, folder):
    kb.constrain(Not(HELP), Turn(-1))
    return Turn(-1) in kb


WAYS = {
    "in": lambda kb, folder: HELP in kb,
    "why": lambda kb, folder: kb.why(fact=HELP).holds,
    "why_not": lambda kb, folder: kb.why_not(pattern=HELP).holds,
    "a join": lambda kb, folder: kb.query(lambda use: when(Helps("Temple", use))),
    "save": lambda kb, folder: HELP in saved(kb, folder),
    "pickle": lambda kb, folder: HELP in pickle.loads(pickle.dumps(kb)),
    "copy": lambda kb, folder: HELP in copy.deepcopy(kb),
    "vocabulary": lambda kb, folder: Helps in kb.vocabulary,
    "retraction": lambda kb, folder: HELP in kb.update(retract=[HELP]).removed,
    "a rule": by_a_rule,
    "a clause": by_a_clause,
}


@pytest.mark.parametrize("way", WAYS)
def test_every_way_of_asking_finds_them(way, tmp_path):
    assert WAYS[way](Advisor(sample(), [], observers=(), forecasts=()).kb, tmp_path)


def test_a_subscriber_hears_only_of_real_changes_and_may_ask_anything():
    advisor, heard, later = Advisor(sample()), [], load_game(CLASSIC)
    advisor.kb.subscribe(Turn, lambda changes: len(advisor.kb))
    advisor.kb.subscribe(Frontier(ANY, ANY), heard.append)
    assert not heard
    advisor.update(later)
    assert heard[0].added and heard[0].removed
    assert set(advisor.kb) == set(Advisor(later).kb)


def test_asking_does_not_hide_why_a_fact_was_withdrawn():
    advisor, city = Advisor(sample()), sample().city("Yekaterinburg")
    calm = with_city(sample(), city.name, buildings=city.buildings | {"Temple"})
    [disorder] = advisor.update(calm).only(Disorder).removed
    before = str(advisor.kb.why_withdrawn(disorder))
    beliefs = set(advisor.kb)
    assert str(advisor.kb.why_withdrawn(disorder)) == before
    assert set(advisor.kb) == beliefs


@pytest.mark.parametrize(
    "say",
    [
        lambda kb, fact: kb.tell(fact),
        lambda kb, fact: kb.assume(fact),
        lambda kb, fact: kb.replace("a spy", [fact]),
        lambda kb, fact: kb.update(tell=iter([fact])),
    ],
    ids=["tell", "assume", "replace", "update"],
)
def test_what_a_user_says_brings_out_plans_with_their_figures(say):
    advisor = Advisor(with_player(sample(), gold=0), observers=(), forecasts=[Build])
    say(advisor.kb, Knows("Seafaring"))
    before = advice(advisor)
    assert Plan(Build("Moskva", "Harbour")) in advisor.kb
    assert len(advisor.kb)
    assert advice(advisor) == before


def test_it_has_the_signatures_and_the_words_of_a_plain_knowledge_base():
    kb, plain = Advisor(sample(), [], observers=(), forecasts=()).kb, KnowledgeBase(rules.basics)
    assert isinstance(kb, KnowledgeBase) and all(isinstance(fact, Fact) for fact in kb)
    for name, method in inspect.getmembers(plain, inspect.ismethod):
        if not name.startswith("_"):
            assert inspect.signature(getattr(kb, name)) == inspect.signature(method)
            assert getattr(kb, name).__doc__ == method.__doc__
