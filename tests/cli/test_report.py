import html
import lzma
import re
import shutil
from pathlib import Path

import attrs
import pytest
from click.testing import CliRunner

import freeciv_tms.game
from freeciv_tms.cli import main
from freeciv_tms.cli._shared.figures import city_figures
from freeciv_tms.economy import Economy
from freeciv_tms.game import Production
from tests.game.saves import BY_VERSION, CLASSIC

SAMPLE = Path(freeciv_tms.game.__file__).with_name("data") / "sample.sav.xz"
NAME = "<b>[red]x</title><script>document.title='x'</script>"


def report(*arguments):
    return CliRunner().invoke(main, ["report", *map(str, arguments)])


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    text = lzma.decompress(SAMPLE.read_bytes()).decode()
    (folder / "odd.sav").write_text(text.replace('"Yekaterinburg"', f'"{NAME}"'))
    assert report(folder / "odd.sav", "-o", folder / "page.html").exit_code == 0
    return folder / "page.html"


def test_the_page_has_the_map_the_cities_and_the_proofs(page):
    text = page.read_text()
    terrain = re.search(r'(?s)<g class="terrain">.*?</g>', text)[0]
    assert terrain.count("<use") == len(freeciv_tms.game.load_game().map.tiles)
    assert text.count("<article") == 9
    first_plan = text[text.index('id="plan-1"') :].split('<details class="plan')[0]
    assert f"{NAME} is in disorder, 2 luxury short of order." in html.unescape(first_plan)


def test_the_page_needs_nothing_else_and_every_link_leads_somewhere(page):
    text = page.read_text()
    assert not re.search(r"<link|\bsrc=|url\(", text)
    links = set(re.findall(r' href="([^"]*)"', text))
    assert links <= {f"#{id}" for id in re.findall(r'\bid="([^"]*)"', text)}


def test_only_its_own_script_may_run_and_a_name_stays_text(page):
    text = page.read_text()
    assert text.count("<script") == 1
    assert re.search(r"default-src 'none';.* script-src 'sha256-[^' ]*'\"", text)
    assert f"<bdi>{NAME}</bdi>" in html.unescape(text)
    assert "<b>[red]" not in text


def test_a_plan_not_chosen_links_to_the_plan_that_won(page):
    tver = re.search(r"(?s)<bdi>Tver</bdi>.*?</article>", page.read_text())[0]
    [winner] = set(
        re.findall(r'produces one thing at a time. Chosen instead: <a href="#(.*?)"', tver)
    )
    assert f'<details class="plan" id="{winner}">' in tver


def test_a_proof_is_given_in_sentences_or_said_to_be_left_out(page):
    proofs = re.findall(r'(?s)<div class="proof">(.*?)</div>', page.read_text())
    assert {("--depth" in proof, "is left out" in proof) for proof in proofs} == {
        (True, False),
        (False, True),
    }
    assert not any(re.search(r"&lt;(limit|successor)|any city is", proof) for proof in proofs)


def test_coinage_has_no_date():
    game = freeciv_tms.game.load_game()
    game = game.with_city(
        attrs.evolve(game.city("Tver"), production=Production("building", "Coinage"))
    )
    figures = city_figures(game, Economy(game).city("Tver"))
    assert figures["Building"] == "Coinage, which turns shields into gold"


def test_a_hexagonal_map_shows_its_sites(tmp_path):
    assert report(BY_VERSION["3.0"], "-o", tmp_path / "page.html").exit_code == 0
    text = (tmp_path / "page.html").read_text()
    assert len(re.search(r'points="([^"]*)"', text)[1].split()) == 6
    assert "City site A" in text


def test_a_player_without_cities_gets_a_page(tmp_path):
    assert report(CLASSIC, "--player", 5, "-o", tmp_path / "page.html").exit_code == 0
    assert "There are no cities yet." in (tmp_path / "page.html").read_text()


def test_a_bad_output_is_refused_and_the_save_is_kept(tmp_path):
    save = Path(shutil.copy(SAMPLE, tmp_path))
    for output in (save, tmp_path, tmp_path / "none" / "page.html"):
        assert report(save, "-o", output).exit_code == 2
    assert save.read_bytes() == SAMPLE.read_bytes()
