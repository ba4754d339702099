"""experta, pyDatalog and CivRealm."""

from freeciv_tms.bridges._civrealm import from_civrealm

__all__ = ["from_civrealm"]
