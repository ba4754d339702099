"""Keeping beliefs up to date: relations, compiled joins, strata and the clause network."""
