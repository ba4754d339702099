"""The engine against its peers: `python -m benchmarks.engine`. See docs/figures/engine.md."""
