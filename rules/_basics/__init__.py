"""What every pack builds on: what can be produced, the figures of plans, prices and exclusions."""

from freeciv_tms.rules._basics import exclusions, figures, legality, prices
from freeciv_tms.rules._basics.pack import pack

__all__ = ["exclusions", "figures", "legality", "pack", "prices"]
