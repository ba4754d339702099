"""How long a save takes to read, beside a real server and as the save grows.

    python benchmarks/reading.py SAVE [--server PROGRAM]

Times are CPU seconds of whole processes, the least of several runs.
"""

import argparse
import compileall
import lzma
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import freeciv_tms
from freeciv_tms import rules
from freeciv_tms.client import private_server
from freeciv_tms.game import load_game

RUNS = 5
READ = (
    "import sys, time; from freeciv_tms.game import load_game; start = time.process_time();"
    " load_game(sys.argv[1]); print(time.process_time() - start)"
)


def children_time(run: Callable[[], object]) -> float:
    before = os.times()
    run()
    after = os.times()
    return sum(after[2:4]) - sum(before[2:4])


def python(*arguments: str) -> str:
    done = subprocess.run([sys.executable, *arguments], capture_output=True, text=True, check=True)
    return done.stdout


def reading_time(save: Path) -> float:
    return min(float(python("-c", READ, str(save))) for _ in range(RUNS))


def enlarged(text: str, times: int, height: int) -> str:
    """The save with its map, and every player's memory of it, repeated southwards."""

    def repeated(layer: re.Match[str]) -> str:
        rows = [row.partition("=")[2] for row in layer[0].splitlines()] * times
        return "".join(f"{layer[1]}{y:04}={row}\n" for y, row in enumerate(rows))

    text = re.sub(r'(?m)^(\w+?)0000=".*\n(?:\1\d{4}=.*\n)*', repeated, text)
    return re.sub(r'"ysize",\d+', f'"ysize",{height * times}', text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("save", type=Path, help="a save packed with xz")
    parser.add_argument("--server")
    options = parser.parse_args()

    def load_in_server() -> None:
        with private_server(save=options.save, program=options.server):
            pass

    for package in (freeciv_tms, rules):  # as an install does
        compileall.compile_dir(package.__path__[0], quiet=1)
    advise = ("-c", "from freeciv_tms.cli import main; main()", "advise", str(options.save))
    pairs = [
        (children_time(load_in_server), children_time(lambda: python(*advise))) for _ in range(RUNS)
    ]
    server, ours = map(min, zip(*pairs, strict=True))
    print(f"server, load and quit  {server:6.2f} s")
    print(f"freeciv-tms advise     {ours:6.2f} s  {ours / server:.2f} of the server's")

    text = lzma.decompress(options.save.read_bytes()).decode()
    height = load_game(options.save).map.grid.height
    with tempfile.TemporaryDirectory() as folder:
        for times in (1, 2, 5, 10):
            path = Path(folder, f"{times}.sav.xz")
            data = enlarged(text, times, height).encode()
            path.write_bytes(lzma.compress(data, preset=0))
            size, seconds = len(data) / 2**20, reading_time(path)
            print(
                f"load_game, {size:5.1f} MB    {seconds:6.2f} s  {1000 * seconds / size:.0f} ms/MB"
            )


if __name__ == "__main__":
    main()
