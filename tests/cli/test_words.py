"""What a player reads: tiles, units and changes by name, and short proofs without jargon."""

import re

import attrs
import pytest

from freeciv_tms import rules
from freeciv_tms.advisor import Advisor
from freeciv_tms.cli._shared.bulletin import show_advice
from freeciv_tms.cli._shared.counsel import Counsel
from freeciv_tms.cli._words import MOST_LINES, Words, outcome, outline, proof
from freeciv_tms.engine import ANY, KnowledgeBase, Pack, when
from freeciv_tms.facts import (
    Action,
    Arrange,
    Build,
    Chosen,
    City,
    Garrison,
    Plan,
    Reassign,
    Specialist,
    Tile,
    Unit,
    UnitAt,
)
from freeciv_tms.game import Game, Grid, Map, load_game
from freeciv_tms.game import Tile as Ground
from tests.game.saves import SAVES

JARGON = re.compile(
    r"(?i)\bblob|scorer|progress|(?<!hit )\bpoints\b|\bunit \d|elvis|\(weight"
    r"|\d (stock|expansion|work)\b|\b1 turns|the the\b|\bto in\b|\ue000"
)
PLACEHOLDER = re.compile(r"<\w+>|\bANY\b|city any city|unit any unit|\{\w+\}|\ue000")


@pytest.fixture(scope="module")
def game():
    return load_game()


@pytest.fixture(
    scope="module",
    params=[None, *sorted(SAVES.glob("*.sav*"))],
    ids=lambda save: getattr(save, "name", "sample"),
)
def counsel(request):
    advisor = Advisor(load_game(request.param), rules.ALL)
    advisor.decide()
    return Counsel(advisor)


def test_advice_and_its_proofs_are_short_and_hold_no_jargon(counsel, capsys):
    show_advice(counsel, top=None)
    show_advice(counsel)
    assert not JARGON.search(capsys.readouterr().out)
    for entry in counsel.entries:
        text = outline(counsel.explain(entry.plan))
        assert text.count("\n") + 2 <= MOST_LINES, text
        said = re.sub(r"(?m)  \[.*\]$|Settings: .*", "", text)
        assert not JARGON.search(said), text
        assert not PLACEHOLDER.search(said), text


def test_a_full_proof_holds_no_placeholder(counsel):
    one_of_each = {(type(e.plan.action), e.plan.pack): e.plan for e in counsel.entries}
    for plan in one_of_each.values():
        text = outline(counsel.explain(plan, full=True))
        assert not PLACEHOLDER.search(text), text


def test_a_plan_that_was_displaced_names_a_chosen_plan(counsel):
    kb, displaced = counsel.advisor.kb, 0
    for entry in counsel.entries:
        if not entry.chosen:
            reason, winners = counsel.defeat(entry.plan.action)
            assert reason
            assert all(Chosen(winner) in kb for winner in winners)
            if "one thing at a time" in reason:
                assert winners
                displaced += 1
    assert displaced


def test_a_placement_is_told_as_its_changes(game):
    tver, words = game.city("Tver"), Words(game)
    kept = tuple(sorted(tver.worked - {(8, 21)}))
    assert words.action(Arrange("Tver", (*kept, (6, 18)), ())) == (
        "move a citizen of Tver from the Grassland to the south-east"
        " to the Coal 2 tiles north-north-west"
    )
    assert words.action(Arrange("Tver", kept, (("elvis", 1),)), under="Tver") == (
        "take a citizen off the Grassland to the south-east to be an entertainer"
    )
    assert words.action(Reassign("Tver", "elvis", "taxman"), under="Tver") == (
        "turn an entertainer into a taxman"
    )
    assert str(Reassign("Tver", (8, 21), "elvis")) == "move a citizen of Tver from (8, 21) to elvis"


@pytest.mark.parametrize("iso", [False, True])
@pytest.mark.parametrize("hex", [False, True])
def test_no_two_tiles_of_a_city_share_a_name_and_north_is_up(game, iso, hex):
    grid = Grid(20, 20, iso=iso, hex=hex, wrap_x=True)
    city = attrs.evolve(game.city("Tver"), position=(0, 10))
    land = Map(grid, dict.fromkeys(grid.positions(), Ground("Plains")))
    world = Game(ruleset=game.ruleset, turn=1, map=land, player=game.player, cities={city.id: city})
    places = Words(world).places
    names = {tile: places.tile(tile, "Tver") for tile in grid.within((0, 10), 5)[1:]}
    assert len(set(names.values())) == len(names)
    for (x, y), name in names.items():
        assert ("north" in name, "south" in name) == (y < 10, y > 10)
        assert "west" in name or x < 10
    assert all(grid.from_map(*grid.to_map(tile)) == tile for tile in grid.positions())


def test_coordinates_are_those_of_the_client(game):
    """By NATIVE_TO_MAP_POS, in Freeciv's common/map.h."""
    isometric = attrs.evolve(game, map=Map(Grid(36, 24, iso=True)))
    assert Words(isometric).places.coordinates((7, 21)) == "(18, 39)"
    assert Words(game).places.coordinates((7, 21)) == "(7, 21)"


@attrs.frozen
class Escort(Action):
    """have unit {guard} take {who} to {goal} for {city}"""

    city: City
    guard: Unit = attrs.field(validator=attrs.validators.instance_of(int))
    who: Specialist
    goal: Tile


def test_users_actions_and_rules_are_worded_by_their_types(game):
    pack, kb, words = Pack("mine"), KnowledgeBase(), Words(game)

    @pack.rule
    def escort(guard: Unit, spot: Tile, gold: int):
        """Unit {guard} idles at {spot}, with {gold:03} gold."""
        return when(UnitAt(guard, spot), gold == guard + 0).then(
            Plan(Escort("Tver", guard, "elvis", (8, 21)))
        )

    kb.load(pack)
    kb.tell(UnitAt(302, game.units[302].position))
    [plan] = kb.query(Plan)
    assert words.action(plan.action) == (
        "have the Pikemen north-east of Moskva take entertainer"
        " to the Grassland to the south-east for Tver"
    )
    assert proof(words, kb.why(plan))[0].text == (
        "The Pikemen north-east of Moskva idles at the Desert north-east of Moskva, with 302 gold."
    )


def test_a_pattern_or_what_the_game_lacks_is_still_worded(game):
    words = Words(game)
    assert words.fact(UnitAt(ANY, ANY)) == "Any unit is at any tile."
    assert words.action(Garrison("Tver", 99999)) == "bring a unit that is not in sight into Tver"
    assert "Tver" in words.fact(Plan(Arrange("Tver", ANY, ANY)))
    assert "off the map" in words.action(Reassign("Atlantis", (99, 99), "elvis"))


def test_a_change_of_production_says_what_it_throws_away(game):
    plans = Advisor(game).plans("Bryansk")
    wasteful = next(p for p in plans if isinstance(p.action, Build) and "stock" in p.costs)
    assert f"throws away {wasteful.costs['stock']} shields" in outcome(wasteful)
