import json
from itertools import pairwise

import attrs
import pytest
from click.testing import CliRunner

from freeciv_tms import Advisor, facts, load_game, rules
from freeciv_tms.cli import main
from freeciv_tms.cli._words import Words
from freeciv_tms.engine import KnowledgeBase
from freeciv_tms.facts import SiteScore
from freeciv_tms.terrain import (
    GrowthScorer,
    PackScorer,
    PaperScorer,
    QualitativeMap,
    Settler,
    Settling,
    Sites,
    Survey,
    site_facts,
)
from tests.terrain.worlds import world


def score(scorer, game, site):
    return scorer(Survey(QualitativeMap(game)), site)


def test_the_papers_figure_for_a_site():
    # Raw and improved: grassland 2 + 4, wheat 4 + 6. Three workers: wheat twice and grassland.
    grassland, wheat = 2 + 4, 4 + 6
    assert score(PaperScorer(), world("W...W"), (2, 0)) == 3 * grassland + 2 * wheat + 8 + 8 + 4


def test_a_site_needs_two_good_tiles_unless_told_otherwise():
    game = world("W....")
    assert score(PaperScorer(), game, (2, 0)) is None
    assert score(PaperScorer(goods=1), game, (2, 0)) > 0


def test_a_good_tile_in_a_citys_reach_qualifies_but_adds_nothing():
    claimed = world("W...W..", cities=[(6, 0)])
    assert score(PaperScorer(), claimed, (2, 0)) == score(
        PaperScorer(goods=1), world("W..."), (2, 0)
    )
    worked = claimed.with_tiles({(4, 0): attrs.evolve(claimed.map.tiles[4, 0], worked_by=100)})
    assert score(PaperScorer(), worked, (2, 0)) is None


def test_only_a_coastal_site_gets_credit_for_the_unknown():
    paper = PaperScorer()
    assert score(paper, world("WW.~?"), (2, 0)) > score(paper, world("WW.~"), (2, 0))
    assert score(paper, world("WW..?"), (2, 0)) == score(paper, world("WW.."), (2, 0))


def test_a_choke_point_can_earn_a_bonus():
    game = world("..W~W.. ....... ...~...")
    assert score(PaperScorer(choke=9), game, (3, 1)) == score(PaperScorer(), game, (3, 1)) + 9


def test_the_growth_scorer_puts_food_first():
    game = world("..... ..... ddddd ddddd ddddd ddddd")
    assert score(GrowthScorer(), game, (2, 0)) > score(GrowthScorer(), game, (2, 5))


def test_the_growth_scorer_does_not_mind_where_our_citizens_work_today():
    game = world("d.d.ddd", cities=[(2, 0)])
    (city,) = game.cities

    def working(at):
        tiles = {**game.map.tiles, at: attrs.evolve(game.map.tiles[at], worked_by=city)}
        return attrs.evolve(game, map=attrs.evolve(game.map, tiles=tiles))

    east, west = (Survey(QualitativeMap(working(at))) for at in [(3, 0), (1, 0)])
    assert east.free((5, 0)) != west.free((5, 0))
    assert GrowthScorer()(east, (5, 0)) == GrowthScorer()(west, (5, 0))
    assert len({(1, 0), (3, 0)}.intersection(east.spare((2, 0)))) == 1


def test_the_forums_figure_for_a_site():
    # Food 2+2+2+2+2+1+1+1+0 and one for the river grassland beside it; shields 1+1.
    # Commerce 1+1+1+6, gold 2, the site's river 2; jungle, mountains, river plains and hills.
    game = world("r.. Rr. jhG")
    assert score(PackScorer(rules.sites), game, (1, 1)) == 14 + 2 + 9 + 2 + 2 - 4 - 3 - 1 - 1


def test_the_forum_drops_a_site_with_too_little_food():
    assert score(PackScorer(rules.sites), world("fff f.f fff"), (1, 1)) is None


def test_why_explains_the_forums_figure():
    kb = KnowledgeBase(rules.sites)
    kb.tell(*site_facts(QualitativeMap(world("..j")), [(1, 0)]))
    assert "Jungle beside a city is unhealthy" in str(kb.why(SiteScore((1, 0), "forum", 1)))


@pytest.mark.parametrize("nearest", [1, 4])
def test_sites_keep_their_distance(nearest):
    game = world("." * 16, cities=[(0, 0)])
    style = Settling(scorer=lambda survey, site: 100 - site[0], nearest=nearest, furthest=12)
    xs = sorted([0, *(site.position[0] for site in Sites(QualitativeMap(game), style).best(20))])
    gaps = [right - left for left, right in pairwise(xs)]
    assert min(gaps) == max(nearest, game.settings.citymindist)
    assert xs[-1] <= 12


def test_impossible_spacing_is_refused():
    with pytest.raises(ValueError, match="from 5 to 3 steps"):
        Settling(nearest=5, furthest=3)


def test_a_settler_being_built_takes_the_site_near_it():
    """The example of section 6.4: alone, the settler walks to the best site, ten tiles away."""
    game = world("." * 19, units=[("Settlers", (4, 0))], cities=[(4, 0), (18, 0)])
    worth = {(14, 0): 100, (0, 0): 93}
    style = Settling(scorer=lambda survey, site: worth.get(site), longest_walk=20)
    sites = Sites(QualitativeMap(game), style)
    ready = Settler(game.units[1])
    coming = Settler(attrs.evolve(game.units[1], id=0, position=(18, 0)), ready=7)
    assert [site.position for site in sites.assign([ready])] == [(14, 0)]
    assert {site.settler: site.position for site in sites.assign([ready, coming])} == {
        ready: (0, 0),
        coming: (14, 0),
    }


def test_no_settler_is_sent_where_it_cannot_walk():
    game = world("..~..", units=[("Settlers", (0, 0))], cities=[(0, 0)])
    sites = Sites(QualitativeMap(game), Settling(scorer=GrowthScorer(), nearest=1))
    assert sites.best(1)
    assert sites.assign([Settler(game.units[1])]) == []


def test_advise_shows_the_land_and_the_best_sites():
    game = load_game()
    map = QualitativeMap(game)
    best = Sites(map).best(1)[0].position
    land = json.loads(CliRunner().invoke(main, ["advise", "--json"]).stdout)["land"]
    assert (land["blobs"], land["corridors"]) == (len(map.blobs), len(map.corridors))
    assert next(s["tile"] for s in land["sites"] if s["scorer"] == "paper") == list(best)
    assert (
        f"a new city is {Words(game).places.tile(best)}"
        in CliRunner().invoke(main, ["advise"]).stdout
    )


def test_settlers_that_choose_in_turn_leave_the_first_its_site():
    game = world("." * 19, units=[("Settlers", (4, 0)), ("Settlers", (18, 0))], cities=[(9, 0)])
    worth = {(14, 0): 100, (3, 0): 80}
    style = Settling(scorer=lambda survey, site: worth.get(site), longest_walk=20)
    settlers = [Settler(unit) for unit in game.units.values()]

    def first_site(**changes):
        sites = Sites(QualitativeMap(game), attrs.evolve(style, **changes))
        return sites.assign(settlers)[0].position

    assert (first_site(), first_site(in_turn=True)) == ((3, 0), (14, 0))


@pytest.mark.parametrize(
    ("start", "came_from", "western_worth", "site"),
    [(13, 12, 104, 14), (13, 14, 104, 4), (13, 12, 120, 4), (13, None, 104, 4), (9, 8, 104, 4)],
    ids=["walking east", "walking west", "much better", "not known", "in a city"],
)
def test_a_settler_turns_back_only_for_a_much_better_site(start, came_from, western_worth, site):
    game = world("." * 19, units=[("Settlers", (start, 0))], cities=[(9, 0)])
    facing = came_from and game.map.grid.direction((came_from, 0), (start, 0))
    (unit,) = game.units.values()
    worth = {(14, 0): 100, (4, 0): western_worth}
    style = Settling(scorer=lambda survey, site: worth.get(site), turn_cost=0, reversal_cost=8)
    sites = Sites(QualitativeMap(game), style)
    (chosen,) = sites.assign([Settler(attrs.evolve(unit, facing=facing))])
    assert chosen.position == (site, 0)


def test_the_first_settler_waits_for_its_scouts_before_it_takes_barren_land():
    def sites(picture, turn):
        game = attrs.evolve(world(picture, units=[("Settlers", (0, 0))]), turn=turn)
        return Advisor(game).kb.query(facts.SiteFor)

    assert sites("... ...", 1)
    assert not sites("d^^ ^^^", 1)
    assert sites("d^^ ^^^", 20)
