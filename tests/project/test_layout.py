"""The tree keeps to the rules that packaging and the promise to users rest on."""

import ast
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[2]
SOURCE = ROOT / "freeciv_tms"


def imported(path):
    tree = ast.parse(path.read_text(encoding="utf-8"))
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("freeciv_tms"):
            yield from (f"{node.module}.{alias.name}".split(".") for alias in node.names)


def modules():
    """Each module's place below `freeciv_tms`, as a tuple of names, with its file."""
    packs = {path.relative_to(ROOT).parts: path for path in ROOT.glob("rules/**/*.py")}
    return packs | {path.relative_to(SOURCE).parts: path for path in SOURCE.rglob("*.py")}


def test_every_package_is_listed_for_the_wheel():
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    found = {".".join(("freeciv_tms", *place[:-1])) for place in modules()}
    assert set(settings["tool"]["setuptools"]["packages"]) == found


def test_modules_and_the_folders_inside_packages_are_private():
    inner = [place[1] if place[1:] else place[0] for place in modules()]
    assert [name for name in inner if not name.startswith("_")] == []


def test_a_package_uses_another_only_through_its_front():
    trespasses = [
        (place, ".".join(parts))
        for place, path in modules().items()
        for parts in imported(path)
        if parts[1] != place[0] and parts[2:] and parts[2].startswith("_")
    ]
    assert trespasses == []


def test_examples_import_nothing_private():
    names = [part for path in ROOT.glob("examples/*.py") for p in imported(path) for part in p]
    assert names
    assert [name for name in names if name.startswith("_")] == []


def loaded_by(code):
    command = [sys.executable, "-c", f"{code}; import sys; print(*sys.modules)"]
    return set(subprocess.run(command, capture_output=True, text=True, check=True).stdout.split())


def test_the_engine_loads_nothing_of_freeciv():
    assert "freeciv_tms.game" not in loaded_by("import freeciv_tms.engine")


def test_advice_needs_no_dependency_but_attrs():
    heavy = {"click", "dask", "jinja2", "numpy", "prompt_toolkit", "pyDatalog", "rich", "zstandard"}
    code = "import freeciv_tms as tms; tms.Advisor(tms.load_game()).decide()"
    assert loaded_by(code) & heavy == set()


def test_a_clone_without_links_finds_its_own_packs(tmp_path):
    clone = shutil.ignore_patterns("rules", "data", "__pycache__")
    shutil.copytree(SOURCE, tmp_path / "freeciv_tms", ignore=clone)
    shutil.copytree(ROOT / "rules", tmp_path / "rules")
    (tmp_path / "freeciv_tms/rules").write_text("../rules")  # as git leaves a link there
    code = "from freeciv_tms import rules; print(rules.__file__, len(rules.ALL))"
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.stdout.startswith(str(tmp_path / "rules")), done.stderr
