"""Imports experta, which does not import by itself on any Python that this library supports."""

import collections
import collections.abc
import importlib
import logging
import sys
from typing import Any

from freeciv_tms._errors import Error


class ExpertaMissing(Error, ImportError):
    """The `experta` extra is not installed."""


def import_experta() -> Any:
    """The `experta` module. After this call, a plain `import experta` works too.

    experta pins a frozendict that needs `collections.Mapping`, and configures the root logger when
    it is imported. The alias is lent for the import alone, and the logger is left as it was.
    """
    if "experta" in sys.modules:
        return sys.modules["experta"]
    handlers = list(logging.root.handlers)
    lent = "Mapping" not in vars(collections)
    vars(collections).setdefault("Mapping", collections.abc.Mapping)
    try:
        return importlib.import_module("experta")
    except ModuleNotFoundError as error:
        raise ExpertaMissing("this needs experta: pip install 'freeciv-tms[experta]'") from error
    finally:
        logging.root.handlers[:] = handlers
        if lent:
            del vars(collections)["Mapping"]
