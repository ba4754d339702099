"""Settings: the thresholds and prices of a pack, which a user can change and `why` can cite."""

import attrs

from freeciv_tms.engine._errors import UsageError
from freeciv_tms.engine._terms.facts import Fact


@attrs.frozen
class Setting(Fact):
    """The setting {name} is {value}."""

    name: str
    value: float


@attrs.frozen
class Tuned(Fact):
    """The setting {name} has been changed from its default."""

    name: str


@attrs.frozen
class Tunable:
    """A setting as its pack declares it. Its `name` is PACK.SETTING."""

    name: str
    default: float
    least: float
    most: float
    meaning: str

    def set_to(self, value: float) -> tuple[Fact, ...]:
        """The facts that, once told, give the setting this value. Raises `UsageError`."""
        whole = all(type(each) is int for each in (self.default, self.least, self.most))
        is_number = isinstance(value, int | float) and self.least <= value <= self.most
        if not is_number or (whole and value % 1):
            raise UsageError(
                f"{self.name} is a {'whole ' if whole else ''}number from {self.least} to"
                f" {self.most}, not {value!r}"
            )
        return Tuned(self.name), Setting(self.name, value)
