"""The rule language: from a user's function to steps that are plain data."""
