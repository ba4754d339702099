"""The real Freeciv servers that tests run against. A test whose server is missing is skipped.

3.0 is the installed `freeciv-server`; FREECIV_SERVER_31 and FREECIV_SERVER_32 name the others.
"""

import os
import shutil

import pytest

PROGRAMS = {
    "3.0": shutil.which("freeciv-server") or shutil.which("/usr/games/freeciv-server"),
    "3.1": os.environ.get("FREECIV_SERVER_31"),
    "3.2": os.environ.get("FREECIV_SERVER_32"),
}
TINY = {"mapsize": "XYSIZE", "xsize": 16, "ysize": 32, "huts": 0, "barbarians": "DISABLED"}
"""Settings for a game whose turns cost the server next to nothing."""


def program(version="3.0"):
    """The server of that version, for `private_server(program=...)`."""
    return PROGRAMS[version] or pytest.skip(f"no Freeciv {version} server: see .ci/servers")


def every_version(test):
    """Run a test that takes `version` once for each server."""
    return pytest.mark.server(pytest.mark.parametrize("version", PROGRAMS)(test))
