"""Typed access to the facts in `recipes/` and the index of `lockfiles/`."""
