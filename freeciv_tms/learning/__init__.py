"""Analogy and the opponent model."""
