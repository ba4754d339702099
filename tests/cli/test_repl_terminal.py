"""The REPL in a real terminal."""

import lzma
import shlex
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

import freeciv_tms.game

pytestmark = pytest.mark.skipif(not shutil.which("tmux"), reason="tmux is not installed")

SAMPLE = Path(freeciv_tms.game.__file__).with_name("data") / "sample.sav.xz"


class Terminal:
    def __init__(self, socket):
        self.socket = socket

    def tmux(self, *arguments):
        command = ["tmux", "-u", "-f", "/dev/null", "-S", str(self.socket), *arguments]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout

    def type(self, text, *keys):
        self.tmux("send-keys", "-l", text)
        self.tmux("send-keys", *keys)

    def shows(self, text):
        deadline = time.monotonic() + 90
        while text not in (screen := self.tmux("capture-pane", "-p")):
            assert time.monotonic() < deadline, screen
            time.sleep(0.1)
        return screen


@pytest.fixture
def terminal(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tty")
    text = lzma.decompress(SAMPLE.read_bytes()).decode()
    (folder / "odd.sav").write_text(text.replace('"Yekaterinburg"', '"<b>[red]x"'))
    repl = [sys.executable, "-c", "from freeciv_tms.cli import main; main()", "repl", "odd.sav"]
    line = f"XDG_STATE_HOME={shlex.quote(str(folder))} {shlex.join(repl)}; echo left with $?; cat"
    terminal = Terminal(folder / "socket")
    terminal.tmux("new-session", "-d", "-x", "100", "-y", "90", "-c", str(folder), line)
    yield terminal
    terminal.tmux("kill-server")


def test_completion_history_and_odd_names(terminal):
    terminal.shows("turn 81>")
    terminal.type("city <", "Tab")
    terminal.shows("city <b>[red]x")
    terminal.type("", "Enter")
    assert "<b>[red]x, size 8" in terminal.shows("lists all")

    terminal.type("HasBuil", "Tab")
    terminal.shows("HasBuilding(")
    terminal.type("c, 'Pala", "Tab")
    terminal.shows("HasBuilding(c, 'Palace'")
    terminal.type(")", "Enter")
    terminal.shows("1  Tver")

    terminal.type("half a line", "C-c")
    terminal.type("why 1", "Enter")
    terminal.shows("Tver has Palace.")
    terminal.type("", "Up")
    terminal.type("7", "Enter")
    assert "turn 81> why 17" in terminal.shows("error: the last list runs from 1 to 1")

    terminal.type("quit", "Enter")
    assert "Traceback" not in terminal.shows("left with 0")
    assert "+why 17" in (terminal.socket.parent / "freeciv-tms" / "history").read_text()
