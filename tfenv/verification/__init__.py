"""Proves an environment by running checks in its own Python."""
