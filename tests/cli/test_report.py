import html
import lzma
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from click.testing import CliRunner

import freeciv_tms.game
from freeciv_tms.cli import main
from tests.game.saves import BY_VERSION, CLASSIC

SAMPLE = Path(freeciv_tms.game.__file__).with_name("data") / "sample.sav.xz"
NAME = "<b>[red]x</title><script>document.title='x'</script>"
CHROMIUM = shutil.which("chromium")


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
    assert f"{NAME} is in disorder" in html.unescape(first_plan)


def test_the_page_needs_nothing_else_and_every_link_leads_somewhere(page):
    text = page.read_text()
    assert not re.search(r"<script|<link|\bsrc=|url\(", text)
    links = set(re.findall(r'href="([^"]*)"', text))
    assert links <= {f"#{id}" for id in re.findall(r'\bid="([^"]*)"', text)}


@pytest.mark.skipif(not CHROMIUM, reason="chromium is not installed")
def test_a_name_stays_text_in_a_browser(page):
    options = ["--headless", "--no-sandbox", "--disable-background-networking", "--dump-dom"]
    command = [CHROMIUM, *options, f"--user-data-dir={page.parent / 'profile'}", page.as_uri()]
    dom = subprocess.run(command, capture_output=True, text=True, check=True, timeout=120).stdout
    assert "<title>Aleksandr Nevsky, turn 81</title>" in dom
    assert f"<bdi>{html.escape(NAME, quote=False)}</bdi>" in dom
    assert "<b>[red]" not in dom


def test_a_hexagonal_map_shows_its_sites(tmp_path):
    assert report(BY_VERSION["3.0"], "-o", tmp_path / "page.html").exit_code == 0
    text = (tmp_path / "page.html").read_text()
    assert len(re.search(r'points="([^"]*)"', text)[1].split()) == 6
    assert "City site (" in text


def test_a_player_without_cities_gets_a_page(tmp_path):
    assert report(CLASSIC, "--player", 5, "-o", tmp_path / "page.html").exit_code == 0
    assert "There are no cities yet." in (tmp_path / "page.html").read_text()


def test_a_bad_output_is_refused_and_the_save_is_kept(tmp_path):
    save = Path(shutil.copy(SAMPLE, tmp_path))
    for output in (save, tmp_path, tmp_path / "none" / "page.html"):
        assert report(save, "-o", output).exit_code == 2
    assert save.read_bytes() == SAMPLE.read_bytes()
