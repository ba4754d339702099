"""A rule engine on a logic-based truth maintenance system."""
