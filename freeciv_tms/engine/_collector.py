"""Holds the cycle collector off while the engine allocates in bulk.

Rows never form cycles, but each holds a class, so the collector tracks them all. Left on, it walks
the whole store again and again during an update, for a quarter of the update's time.
"""

import functools
import gc
from collections.abc import Callable
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])


def uncollected(function: Function) -> Function:
    @functools.wraps(function)
    def paused(*arguments: Any) -> Any:
        if not gc.isenabled():
            return function(*arguments)
        try:
            gc.disable()
            return function(*arguments)
        finally:
            gc.enable()

    return cast(Function, paused)
