"""Facts, the rows that stand for them, patterns and formulas."""
