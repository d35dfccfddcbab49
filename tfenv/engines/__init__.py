"""Starts uv, py-rattler and git. Nothing else reads their output."""
