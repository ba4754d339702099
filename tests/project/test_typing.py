"""The type checker is part of the rule language."""

import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_a_pack_passes_mypy_and_swapped_arguments_fail_it(tmp_path):
    source = (ROOT / "examples" / "walls_pack.py").read_text(encoding="utf-8")
    (tmp_path / "right.py").write_text(source)
    swapped = source.replace("= Build(city, building)", "= Build(building, city)")
    (tmp_path / "swapped.py").write_text(swapped)
    command = [sys.executable, "-m", "mypy", "--strict", "--follow-imports=silent", tmp_path]
    output = subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout
    assert "right.py" not in output
    assert 'Argument 1 to "Build" has incompatible type "Building"; expected "City"' in output
