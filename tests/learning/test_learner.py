"""The learner's ways, one by one."""

from pathlib import Path

import attrs
import pytest

from freeciv_tms import rules
from freeciv_tms.advisor import Advisor
from freeciv_tms.facts import Chosen, Disorder, Influence, Reassign
from freeciv_tms.game import load_game
from freeciv_tms.learning import Learner, LearningGoal
from tests.learning.farms import Farm

TASK = "allocate workers"
SEEDS = pytest.mark.parametrize("seed", range(4))


def having_tried(*kinds, **options):
    """A learner that has had one city with nothing but each kind of tile."""
    learner = Learner(**options)
    for score, kind in enumerate(kinds):
        Farm("Ur", kind).play(learner)
        learner.end_game(score)
    return learner


def test_a_decision_becomes_a_case_with_the_city_before_and_after():
    library = having_tried("Desert", "Swamp").library
    [success], [failure] = library.successes(TASK), library.failures(TASK)
    assert (success.title, success.features) == ("Ur, turn 1 of game 1", ("Desert",))
    assert (success.value, failure.value) == (2, 0)
    assert ("works", "Ur", success.choice) in set(success.after) - set(success.before)


@SEEDS
def test_it_experiments_until_the_city_is_fed_and_tries_nothing_twice(seed):
    farm, learner = Farm("Ur", *["Grassland", "Swamp"] * 4, "Desert"), Learner(seed=seed)
    farm.play(learner, 9)
    assert farm.crops == ["Desert"]
    assert len(learner.library) <= 3


@SEEDS
def test_the_best_precedent_carries_over_to_another_city(seed):
    farm = Farm("Kish", "Swamp", "Hills", "Grassland", "Desert")
    [reason] = farm.play(having_tried("Desert", "Hills", seed=seed))
    assert farm.crops == ["Desert"]
    assert "in Ur, turn 1 of game 1, working (2, 0) (Desert) gave 2 food" in reason
    assert "Ur -> Kish, (2, 0) -> (4, 3)" in reason


def test_where_the_counterpart_is_taken_the_constraints_find_another():
    farm = Farm("Kish", "Desert", "Swamp", "Desert", size=2)
    reasons = farm.play(having_tried("Desert"), 2)
    assert farm.crops == ["Desert", "Desert"]
    assert all(reason.startswith("By precedent") for reason in reasons)


def test_two_cases_generalise_to_a_tile_unlike_either():
    land = ["Swamp", "Desert", "Hills"]
    [alone] = Farm("Kish", *land).play(having_tried("Desert River"))
    [together] = Farm("Kish", *land).play(having_tried("Desert River", "Desert Road"))
    assert alone.startswith("An experiment")
    assert together.endswith("generalised to Desert.")


def test_without_analogy_only_the_very_same_tile_is_looked_up():
    learner = having_tried("Desert River", "Desert Road", by_analogy=False)
    [unlike] = Farm("Kish", "Swamp", "Desert", "Hills").play(learner)
    [alike] = Farm("Lagash", "Swamp", "Desert Road", "Hills").play(learner)
    assert unlike.startswith("An experiment")
    assert "a tile just like" in alike


@SEEDS
def test_a_failure_elsewhere_is_a_nogood_here_unless_the_tile_has_more_on_it(seed):
    farm = Farm("Kish", *["Swamp"] * 9, "Swamp Gems")
    farm.play(having_tried("Swamp", seed=seed))
    assert farm.crops == ["Swamp Gems"]


def test_without_learning_from_failure_it_is_made_again():
    farm = Farm("Kish", *["Swamp"] * 19, "Hills")
    learner = having_tried("Swamp", from_failure=False)
    farm.play(learner)
    assert (farm.crops, learner.library.failures(TASK)) == (["Swamp"], [])


@SEEDS
def test_when_choices_run_out_the_best_nogood_is_revisited(seed):
    farm = Farm("Ur", "Desert", "Swamp", "Hills", "Grassland", "Swamp River", size=3)
    learner = Learner(seed=seed)
    farm.play(learner, 12)  # nothing can bring the surplus above zero, so every trial fails
    assert {"Desert", "Hills"} < set(farm.crops)
    assert learner.library.successes(TASK) == []
    assert farm.play(learner, 3) == []


def test_a_failure_posts_a_goal_to_learn_the_range_of_the_leaf_behind_it():
    assert having_tried("Desert").library.goals == [LearningGoal("effects", TASK)]
    goals = having_tried("Desert", "Swamp", "Hills Gems").library.goals
    assert goals[1:] == [LearningGoal("range", "tile food", 0, 3)]


@pytest.mark.parametrize(("stock", "crop"), [(0, "Hills"), (19, "Desert")])
def test_what_seems_attainable_is_sought_only_on_a_full_granary(stock, crop):
    farm = Farm("Kish", "Hills", "Desert", stock=stock)
    farm.play(having_tried("Hills", "Hills Gems", "Swamp"), 3)
    assert farm.crops == [crop]


@pytest.mark.parametrize(("scores", "crop"), [([1, 2, 3], "Hills"), ([3, 3, 3], "Desert")])
def test_a_plateau_spurs_it_to_experiment(scores, crop):
    learner, farm = having_tried("Hills"), Farm("Kish", "Hills", "Desert", stock=19)
    learner.library.scores[:] = scores
    farm.play(learner, 3)
    assert farm.crops == [crop]


def test_without_the_goal_to_learn_effects_it_makes_no_experiment():
    learner = having_tried("Hills")
    learner.library.goals.clear()
    assert Farm("Kish", "Desert").play(Learner(learner.library)) == []


def test_it_rests_a_worker_that_another_placed_to_see_what_it_brought():
    learner, farm = Learner(), Farm("Ur", "Swamp", "Desert", worked=[1])
    assert farm.play(learner) == []
    farm.stock = 15
    farm.play(learner, 2)
    assert farm.crops == ["Desert"]
    assert {case.value for case in learner.library} == {2}


def test_it_takes_no_credit_when_the_city_changed_for_another_reason():
    learner, farm = Learner(), Farm("Ur", "Desert")
    farm.obey(farm.ask(learner)[0].action)
    farm.size += 1
    farm.ask(learner)
    assert len(learner.library) == 0
    assert Influence("size", "raises", "food consumption") in farm.kb


def test_advice_that_is_not_taken_teaches_nothing_and_is_given_again():
    learner, farm = Learner(), Farm("Ur", *["Desert"] * 9)
    assert farm.ask(learner) == farm.ask(learner)
    assert len(learner.library) == 0


def test_it_leaves_a_city_in_disorder_alone():
    farm = Farm("Ur", "Desert")
    farm.kb.tell(Disorder("Ur", 2))
    assert farm.ask(Learner()) == []


@pytest.fixture(scope="module")
def advisor():
    """A real game, in which every citizen is idle."""
    game = load_game(Path(__file__).parents[1] / "saves/classic-s1-t100.sav.xz")
    for city in game.cities.values():
        idle = attrs.evolve(city, worked=frozenset(), specialists={"elvis": city.size})
        game = game.with_city(idle)
    return Advisor(game, [rules.workers], observers=(), forecasts=[Reassign])


def test_why_cites_the_precedent_and_the_mapping(advisor):
    chosen = advisor.decide(having_tried("Hills"))
    action = next(each.action for each in chosen if each.reason.startswith("By precedent"))
    explanation = str(advisor.kb.why(Chosen(action)))
    assert "in Ur, turn 1 of game 1" in explanation
    assert f"Ur -> {action.city}" in explanation


def test_it_reads_no_yield_and_no_forecast(advisor):
    class Spy:
        def __init__(self):
            self.asked = set()

        def query(self, pattern):
            self.asked.add(type(pattern).__name__)
            return advisor.kb.query(pattern)

        def replace(self, source, facts):
            pass

    spy, proposals = Spy(), advisor.plans()
    blind = [attrs.evolve(p, costs=None, benefits=None, worth=None) for p in proposals]
    chosen = [each.action for each in Learner()(blind[::-1], spy)]
    assert chosen == [each.action for each in advisor.decide(Learner())]
    assert len(chosen) > 3
    assert spy.asked == {
        *("Turn", "CityAt", "CitySize", "Surplus", "Disorder", "FoodStock", "GranarySize"),
        *("HasBuilding", "HomeCity", "Works", "FreeTile", "TileTerrain", "HasExtra"),
    }
