"""Reading which actions a ruleset enables, and what each is aimed at.

Freeciv fixes most of that, in common/actions.c. A ruleset may change a few ranges and targets.
"""

from freeciv_tms.game._files.sections import Section, SectionFile
from freeciv_tms.game._ruleset.keywords import AIMS, base_name
from freeciv_tms.game._ruleset.ruleset import ActionTarget, Enabler
from freeciv_tms.game._ruleset.spelling import Spelling

_TARGET_KINDS = {kind: kind for kind in ("city", "unit", "stack", "tile", "self")} | {
    "extras": "tile"
}


def read_enablers(file: SectionFile, spell: Spelling) -> tuple[Enabler, ...]:
    """Every way for an action to be legal, in the file's order."""
    spell.all("Action", (f"{name}{copy}" for name in AIMS for copy in ("", " 1", " 2", " 3", " 4")))
    return tuple(
        Enabler(
            spell.of("Action", section.text("action")),
            spell.reqs(section, "actor_reqs"),
            spell.reqs(section, "target_reqs"),
        )
        for section in file.starting("actionenabler_") + file.starting("enabler_")
    )


def read_aims(
    file: SectionFile, enablers: tuple[Enabler, ...], version: tuple[int, int]
) -> dict[str, ActionTarget]:
    """The aim of each action that has an enabler, by name."""
    names = sorted({enabler.action for enabler in enablers if base_name(enabler.action) in AIMS})
    return {name: _aim(name, file.section("actions"), version) for name in names}


def _aim(action: str, settings: Section, version: tuple[int, int]) -> ActionTarget:
    target, least, most = AIMS[base_name(action)]
    if action == "Explode Nuclear" and version < (3, 1):
        most = 1
    key = action.lower().replace(" ", "_").replace("airlift_unit", "airlift")
    if f"{key}_max_range" in settings:
        unlimited = settings.text(f"{key}_max_range").lower() == "unlimited"
        most = None if unlimited else settings.number(f"{key}_max_range")
    chosen = _TARGET_KINDS.get(settings.text(f"{key}_target_kind", "").lower(), target)
    return ActionTarget(chosen, settings.number(f"{key}_min_range", least), most)
