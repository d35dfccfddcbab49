"""Locks: one model, its two standard file formats, solving, and the team file."""
