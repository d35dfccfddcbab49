"""The table of causes, and `explain`, which finds them in a log."""
