"""The saves that the tests read, and edited copies of them."""

import lzma
from functools import cache
from pathlib import Path

SAVES = Path(__file__).parents[1] / "saves"
CLASSIC = SAVES / "classic-s1-t100.sav.xz"
BY_VERSION = {
    "3.0": SAVES / "civ2civ3-s1-t100.sav.xz",
    "3.1": SAVES / "3.1-classic-s2-t100.sav.xz",
    "3.2": SAVES / "3.2-civ2civ3-s2-t100.sav.xz",
}


@cache
def text_of(save=CLASSIC):
    return lzma.decompress(save.read_bytes()).decode()


def written(folder, content, name="game.sav"):
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def edited(folder, *changes, save=CLASSIC):
    """A copy of the save with the first occurrence of each old text replaced by the new."""
    text = text_of(save)
    for old, new in changes:
        assert old in text, old
        text = text.replace(old, new, 1)
    return written(folder, text)


def with_human(folder, save, player):
    """A copy in which the user "tms" plays that player, and turns wait for them."""
    before, heading, rest = text_of(save).partition(f"[player{player}]\n")
    flags, _, rest = rest.partition("\n")
    flags = "" if flags == 'flags="ai"' else flags.replace('"ai",', "")
    rest = rest.replace(
        'username="Unassigned"\nunassigned_user=TRUE', 'username="tms"\nunassigned_user=FALSE', 1
    )
    before = before.replace('"timeout",-1,-1', '"timeout",0,0')
    return written(folder, f"{before}{heading}{flags}\n{rest}")
