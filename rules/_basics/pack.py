"""The pack to which the modules of this folder add their rules."""

from freeciv_tms.engine import Pack

pack = Pack("basics")
