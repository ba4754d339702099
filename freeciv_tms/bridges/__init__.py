"""experta, pyDatalog and CivRealm."""

from freeciv_tms.bridges._civrealm import from_civrealm
from freeciv_tms.bridges._datalog import Datalog
from freeciv_tms.bridges._experta import ExpertaPack
from freeciv_tms.bridges._experta_import import import_experta

__all__ = ["Datalog", "ExpertaPack", "from_civrealm", "import_experta"]
