"""Rohs's (2007) study, repeated on Freeciv games: a model for each character, on the true counts.

The paper models three leaders. Freeciv draws new leaders for each game, so here a character is a
range of the AI's trait "aggressive".
"""

import contextlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from freeciv_tms.lab._experiment import Table
from freeciv_tms.lab._warnings import Warnings, judge
from freeciv_tms.learning import Chronicle, OpponentError, PreferenceModel

ANYONE = "all leaders"
CHARACTERS = ("mild", "middling", "aggressive", ANYONE)


class State(NamedTuple):
    """A leader's turn with one opponent: at peace, or in a war that it declared."""

    character: str
    leads: tuple[int, int]
    war: bool
    war_last_turn: bool


class Characters:
    """The paper's models. A character with too few wars of its own takes that of all leaders."""

    def __init__(self, games: Iterable[Chronicle]) -> None:
        seen = [state for game in games for state in states(game)]
        self.models: dict[str, PreferenceModel] = {}
        for name in CHARACTERS:
            own = [state for state in seen if name in (state.character, ANYONE)]
            with contextlib.suppress(OpponentError):
                self.models[name] = PreferenceModel.fit(
                    peace=[state.leads for state in own if not state.war],
                    war=[state.leads for state in own if state.war],
                )

    def predict(self, name: str, leads: tuple[int, int]) -> tuple[float, str]:
        """The preference, as a height above the grey area's middle, and the state predicted."""
        model = self.models.get(name) or self.models.get(ANYONE)
        if model is None:
            return 0, "grey"
        middle = (model.peace_limit + model.war_limit) / 2
        return model.preference(leads) - middle, model.predict(leads)


def character(game: Chronicle, leader: int) -> str:
    if leader not in game.aggression:
        return ANYONE
    return CHARACTERS[(game.aggression[leader] >= 50) + (game.aggression[leader] >= 70)]


def true_leads(game: Chronicle, leader: int, opponent: int, turn: int) -> tuple[int, int]:
    its, theirs = game.strengths[leader][turn], game.strengths[opponent][turn]
    return its[0] - theirs[0], its[1] - theirs[1]


def states(game: Chronicle) -> Iterator[State]:
    """As in the paper, peace belongs to both sides, and war only to the side that declared it."""
    declared = {(w.first, w.second, w.turn) for w in game.outbreaks if w.cause == "declared"}
    for (opponent, leader), sightings in game.sightings.items():
        name, its_war, was_war = character(game, leader), False, False
        for sighting in sightings:
            war = sighting.relation == "War"
            its_war = war and (its_war or (leader, opponent, sighting.turn) in declared)
            if its_war or not war:
                yield State(name, true_leads(game, leader, opponent, sighting.turn), war, was_war)
            was_war = war


def own_question(tests: Sequence[tuple[Characters, Chronicle]]) -> dict[str, Any] | None:
    """The paper's test: is this leader at peace or at war now? None if no war was seen."""
    methods: dict[str, list[Warnings]] = {"paper": [], "always peace": [], "same as last turn": []}
    grey = correct = 0
    for characters, game in tests:
        seen = list(states(game))
        wars, before = [s.war for s in seen], [s.war_last_turn for s in seen]
        said = [characters.predict(state.character, state.leads) for state in seen]
        grey += sum(state == "grey" for _, state in said)
        correct += sum(
            s == ("war" if war else "peace") for (_, s), war in zip(said, wars, strict=True)
        )
        methods["paper"].append(Warnings(wars, [f for f, _ in said], [s == "war" for _, s in said]))
        methods["always peace"].append(Warnings(wars, [0] * len(wars), [False] * len(wars)))
        methods["same as last turn"].append(Warnings(wars, before, before))
    turns = [war for game in methods["paper"] for war in game.wars]
    if len(set(turns)) < 2:
        return None
    return {
        "turns": len(turns),
        "correct": correct / len(turns),
        "grey": grey / len(turns),
        "methods": {name: judge(games) for name, games in methods.items()},
    }


def weights_table(models: Mapping[str, PreferenceModel]) -> Table:
    return Table(
        "The paper's models, fitted to all games",
        ("character", "city weight", "unit weight", "score", "peace up to", "war from"),
        [
            (
                name,
                m.city_weight,
                m.unit_weight,
                *(f"{x:.1f}" for x in (m.score, m.peace_limit, m.war_limit)),
            )
            for name, m in models.items()
        ],
    )
