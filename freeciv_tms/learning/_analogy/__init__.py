"""Structure mapping, retrieval and generalisation."""
