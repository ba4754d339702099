"""The vocabulary: facts and actions."""
