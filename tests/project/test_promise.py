"""The public names, signatures and flags are promised to users, and change only by addition."""

from pathlib import Path

from scripts.surface import surface

SNAPSHOT = Path(__file__).with_name("public_surface.txt")


def test_nothing_promised_is_gone():
    promised = set(SNAPSHOT.read_text(encoding="utf-8").splitlines())
    assert sorted(promised - set(surface())) == []


def test_nothing_is_exported_by_accident():
    promised = set(SNAPSHOT.read_text(encoding="utf-8").splitlines())
    new = sorted(set(surface()) - promised)
    assert new == [], f"to promise these for ever, add them to {SNAPSHOT.name}"
