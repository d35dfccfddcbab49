"""Verification, `doctor` and `explain`, which share one table of causes."""
