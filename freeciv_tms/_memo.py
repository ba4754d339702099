"""Methods that work each answer out once."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

Method = TypeVar("Method", bound=Callable[..., Any])


def memoized(method: Method) -> Method:
    """Like `cached_property`, for a method with positional arguments.

    The answers go with the instance. `functools.cache` would keep the instance alive: for ever on
    a method, and until the cycle collector comes by on a bound one.
    """
    name = f"_answers of {method.__name__}"

    @wraps(method)
    def recalled(self: Any, *arguments: Any) -> Any:
        answers = self.__dict__.get(name) or self.__dict__.setdefault(name, {})
        if arguments not in answers:
            answers[arguments] = method(self, *arguments)
        return answers[arguments]

    return cast(Method, recalled)
