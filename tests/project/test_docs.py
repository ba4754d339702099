"""Every code block of the docs and every example runs, and the generated pages are current."""

import doctest
import re
import shutil
import subprocess
import sys
import types
from pathlib import Path

import pytest

from scripts.reference import PAGES
from tests.servers import program

ROOT = Path(__file__).parents[2]
DOCS = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
BLOCK = re.compile(r"^```(python|pycon)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def text_of(page):
    return page.read_text(encoding="utf-8")


def name_of(path):
    return str(path.relative_to(ROOT))


@pytest.mark.parametrize("page", [p for p in DOCS if BLOCK.search(text_of(p))], ids=name_of)
def test_code_blocks_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    module, text = types.ModuleType("page"), text_of(page)
    monkeypatch.setitem(sys.modules, "page", module)
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    for block in BLOCK.finditer(text):
        if "private_server(" in block[2]:
            program("3.0")
        line = text.count("\n", 0, block.start()) + 1
        if block[1] == "python":
            exec(compile("\n" * line + block[2], page, "exec"), vars(module))
        else:
            session = doctest.DocTestParser().get_doctest(block[2], {}, page.name, str(page), line)
            session.globs = vars(module)
            assert runner.run(session, clear_globs=False).failed == 0
    for name, test in list(vars(module).items()):
        if name.startswith("test_"):
            test()


@pytest.mark.parametrize("page", DOCS, ids=name_of)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", text_of(page), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_lists_every_page():
    pages = map(name_of, ROOT.glob("docs/*.md"))
    assert [page for page in pages if f"({page})" not in text_of(ROOT / "README.md")] == []


@pytest.mark.parametrize("page", PAGES)
def test_generated_pages_are_current(page):
    assert text_of(ROOT / page) == PAGES[page](), "run: python -m scripts.reference"


@pytest.mark.parametrize("example", sorted(ROOT.glob("examples/*.py")), ids=name_of)
def test_examples_run(example, tmp_path):
    if "private_server" in text_of(example):
        program("3.0")
    copy = shutil.copy(example, tmp_path)
    done = subprocess.run([sys.executable, copy], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
