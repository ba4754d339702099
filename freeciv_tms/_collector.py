"""Keeps Python's cycle collector out of work that makes many objects and few cycles."""

import gc
from collections.abc import Callable
from typing import Any, TypeVar

T = TypeVar("T")

_BULK = 20_000
"""Whatever leaves this many new objects has made them to stay."""


def without_collecting(build: Callable[..., T], *arguments: Any) -> T:
    """Pause the cycle collector while so many objects are made, and no garbage.

    Rows never form cycles, but each holds a class and so is tracked, and walking them again and
    again would take a quarter of an update's time.
    """
    collecting = gc.isenabled()
    try:
        gc.disable()
        return build(*arguments)
    finally:
        if collecting:
            gc.enable()
            if gc.get_count()[0] > max(_BULK, gc.get_threshold()[0]):
                gc.collect(1)  # One walk over a load's rows, instead of one for each generation.
