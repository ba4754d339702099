"""Freeciv's file format, compression, and values as plain data."""
