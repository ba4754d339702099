import json
import lzma
import subprocess
import sys
from pathlib import Path
from statistics import fmean

import attrs
import pytest

from freeciv_tms._errors import Error
from freeciv_tms.facts import CeaseFireEnds, WarAlarm, WarRisk
from freeciv_tms.game import load_game
from freeciv_tms.learning import Chronicle, Lookout, OpponentError, OpponentModel

DATA = Path(__file__).parent / "opponents"
SAVES = sorted((DATA / "series").iterdir())
RIVAL = 2  # Kristina, about to break her cease-fire with player 1


@pytest.fixture(scope="module")
def games():
    """Whole games from seeds 5, 10 and 15, which the shipped model was not fitted to."""
    files = [DATA / f"chronicle-{seed}.json.xz" for seed in (5, 10, 15)]
    return [Chronicle.from_json(json.loads(lzma.decompress(f.read_bytes()))) for f in files]


@pytest.fixture(scope="module")
def view():
    return load_game(SAVES[0], player=1)


def later(game, turns, **rival):
    rivals = {**game.rivals, RIVAL: attrs.evolve(game.rivals[RIVAL], **rival)}
    return attrs.evolve(game, turn=game.turn + turns, rivals=rivals)


def balanced_accuracy(model, games):
    warned = {True: [], False: []}
    for game in games:
        risks = model.replay(game)
        for pair in game.sightings:
            for turn, war in game.outcomes(*pair).items():
                warned[war].append(risks[*pair, turn] >= model.alarm)
    return (fmean(warned[True]) + 1 - fmean(warned[False])) / 2


def test_the_shipped_model_foresees_wars_in_unseen_games(games):
    assert balanced_accuracy(OpponentModel.load(), games) >= 0.75


def test_a_fitted_model_carries_over_to_another_game_and_can_be_stored(games, tmp_path):
    model = OpponentModel.fit(games[:2])
    assert (model.games, model.wars) == (2, 24)
    assert balanced_accuracy(model, games[2:]) > 0.7
    model.save(tmp_path / "model.json")
    assert OpponentModel.load(tmp_path / "model.json") == model


def test_variables_can_be_chosen_by_group(games):
    model = OpponentModel.fit(games[:1], variables=["strength"])
    assert [term.sign for term in model.terms] == ["city lead", "unit lead", "score lead"]
    with pytest.raises(OpponentError, match="third parties"):
        OpponentModel.fit(games, variables=["religion"])


def test_games_without_a_declared_war_teach_nothing(games):
    with pytest.raises(OpponentError, match="nothing can be learned"):
        OpponentModel.fit([attrs.evolve(games[0], outbreaks=[])])


def test_a_prediction_uses_neither_the_future_nor_what_is_hidden(games):
    game, model = games[0], OpponentModel.load()
    own = {pair: seen for pair, seen in game.sightings.items() if pair[0] == 1}
    so_far = {pair: [s for s in seen if s.turn <= 60] for pair, seen in own.items()}
    blind = attrs.evolve(game, sightings=so_far, outbreaks=[], strengths={}, aggression={})
    risks = model.replay(blind)
    assert len(risks) > 100
    assert risks.items() <= model.replay(game).items()


def test_the_lookout_predicts_live_what_the_replay_is_judged_on():
    replayed = OpponentModel.load().replay(Chronicle.read(SAVES))
    lookout, live = Lookout(), {}
    for save in SAVES:
        game = load_game(save, player=4)
        lookout.predict(game)  # looking twice in a turn changes nothing
        live |= {(4, n, game.turn): p.risk for n, p in lookout.predict(game).items()}
    assert live == {case: risk for case, risk in replayed.items() if case[0] == 4}


def test_a_souring_attitude_raises_the_risk_and_is_named(view):
    def after(attitude):
        lookout = Lookout()
        lookout.predict(later(view, 0, attitude=attitude))
        return lookout.predict(later(view, 1, attitude=-250))[RIVAL]

    assert after(-200).risk > after(-260).risk
    assert "its attitude changes by -50 a turn" in after(-200).signs
    assert "its attitude to us is -250" in after(-200).signs


def test_another_player_or_an_earlier_turn_starts_afresh(view):
    lookout = Lookout()
    for other in (later(view, 1, attitude=900), load_game(SAVES[0], player=4)):
        lookout.predict(other)
        assert lookout.predict(view) == Lookout().predict(view)


@pytest.mark.parametrize(("attitude_in_war", "learns"), [(-375, "more"), (-650, "less")])
def test_weights_adapt_to_wars_that_the_rival_declares_and_not_to_ours(
    view, attitude_in_war, learns
):
    lookouts = Lookout(), Lookout(adapt=False)
    for turn in range(40):
        war = {"relation": "War", "attitude": attitude_in_war}
        game = later(view, turn, **(war if turn % 8 == 6 else {"attitude": -250}))
        predictions = [lookout.predict(game) for lookout in lookouts]
    adapted, fixed = (prediction[RIVAL].risk for prediction in predictions)
    assert ("more" if adapted > fixed else "less") == learns
    assert adapted != fixed


def test_predictions_become_facts_that_agree_with_the_alarm(view):
    risk = Lookout().predict(view)[RIVAL].risk
    for alarm in (risk, risk + 1e-9):
        told = Lookout(attrs.evolve(OpponentModel.load(), alarm=alarm))(view)
        [level] = [fact.percent for fact in told if isinstance(fact, WarAlarm)]
        risks = {fact.player: fact.percent for fact in told if isinstance(fact, WarRisk)}
        assert (risks["Kristina"] >= level) == (risk >= alarm)
    assert set(risks) == {"Kristina", "Jayavarman VII", "Vittorio Emanuele II"}
    assert CeaseFireEnds("Kristina", 11) in told


def test_a_human_rival_out_of_touch_is_still_judged(view):
    stranger = later(view, 0, attitude=None, score=None, relations={}, is_ai=False)
    prediction = Lookout().predict(stranger)[RIVAL]
    assert 0 < prediction.risk < 1
    assert not any("attitude" in sign for sign in prediction.signs)


def test_predicting_needs_nothing_of_the_lab_extra():
    program = (
        "import sys; sys.modules.update(numpy=None, scipy=None, sklearn=None)\n"
        "from freeciv_tms.game import load_game; from freeciv_tms.learning import Lookout\n"
        "print(sorted(Lookout().predict(load_game(sys.argv[1], player=1))))"
    )
    assert (
        subprocess.check_output([sys.executable, "-c", program, SAVES[0]]).strip() == b"[2, 4, 5]"
    )


def test_a_model_of_format_1_is_read(view):
    model = OpponentModel.load(DATA / "model-v1.json")
    assert Lookout(model).predict(view)[RIVAL].risk == pytest.approx(0.07, abs=0.005)


@pytest.mark.parametrize(
    "damage",
    [
        {"alarm": 2},
        {"bias": float("nan")},
        {"terms": [{"sign": "religion", "weight": 1, "mean": 0, "spread": 1}]},
        {"terms": [{"sign": "love", "weight": 1, "mean": 0, "spread": 0}]},
        {"terms": None},
        {"version": 99},
    ],
)
def test_a_damaged_model_is_refused_by_name(tmp_path, damage):
    path = tmp_path / "mine.json"
    path.write_text(json.dumps(json.loads((DATA / "model-v1.json").read_text()) | damage))
    with pytest.raises(Error, match=r"mine\.json"):
        OpponentModel.load(path)
