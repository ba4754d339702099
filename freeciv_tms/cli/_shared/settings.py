"""The listing of settings, as the command and the REPL both show it."""

from freeciv_tms._hints import did_you_mean
from freeciv_tms.advisor import AdviceError, Advisor
from freeciv_tms.engine import Tunable

HEADINGS = ("Setting", "Value", "Default", "Range", "Meaning")


def settings_about(advisor: Advisor, word: str) -> dict[Tunable, float]:
    """The settings whose name or sentence has the word, with their values."""
    found = {
        setting: value
        for setting, value in advisor.settings.items()
        if word.casefold() in f"{setting.name} {setting.meaning}".casefold()
    }
    if word and not found:
        names = [setting.name for setting in advisor.settings]
        raise AdviceError(f"no setting mentions {word!r}{did_you_mean(word, names)}")
    return found


def row(setting: Tunable, value: float) -> tuple[str, float, float, str, str]:
    span = f"{setting.least} to {setting.most}"
    return setting.name, value, setting.default, span, setting.meaning
