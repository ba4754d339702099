"""Rulesets, saves, map geometry and one player's view."""
