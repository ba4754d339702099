"""`freeciv-tms report`."""
