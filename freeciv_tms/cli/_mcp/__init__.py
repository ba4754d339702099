"""`freeciv-tms mcp`: the advisor and the agent as tools for a language model."""
