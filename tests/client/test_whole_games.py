"""Short versions of the audited games of benchmarks/servers.py."""

import gc
import subprocess
import sys
from functools import lru_cache
from pathlib import Path

import pytest

from benchmarks.servers import audit, footprints, replay
from tests.servers import every_version, program

EXAMPLE = Path(__file__).parents[2] / "examples" / "play_your_way.py"


@every_version
def test_figures_and_beliefs_are_right_on_every_turn_and_orders_are_carried_out(version):
    ruleset = "civ2civ3" if version == "3.2" else "classic"
    found = audit(program(version), ruleset, seed=2, turns=15, rivals=1)
    assert (found.version, found.turn) == (version, 15)
    assert found.cities_checked > 15
    assert found.wrong_figures == found.wrong_beliefs == []
    assert found.tally["refused"] <= 0.02 * found.tally.total(), found.not_applied
    if version == "3.0":
        assert replay(program(version), ruleset, seed=2, turns=15, rivals=1) == found.decisions


def blocks_outside_bounded_caches():
    """Such caches fill for hundreds of turns, and hold whatever earlier tests left in them."""
    cache = type(lru_cache(len))
    for each in gc.get_objects():
        if type(each) is cache and each.cache_info().maxsize:
            each.cache_clear()
    gc.collect()
    return sys.getallocatedblocks()


@pytest.mark.server
def test_memory_does_not_follow_the_turns():
    (early_beliefs, early), (late_beliefs, late) = (
        (beliefs, blocks_outside_bounded_caches())
        for _, _, beliefs, _ in footprints(program(), 80, every=40)
    )
    assert late - early < 5000 + 20 * max(late_beliefs - early_beliefs, 0)


@pytest.mark.server
def test_the_example_plays_by_its_own_pack():
    program()
    played = subprocess.run([sys.executable, EXAMPLE], capture_output=True, text=True, check=True)
    assert "can spare the shields for Barracks" in played.stdout
