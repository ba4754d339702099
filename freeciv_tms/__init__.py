"""Explained plans for Freeciv, from a logic-based truth maintenance system."""
