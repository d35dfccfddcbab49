"""One model of a lock, and its two standard file formats."""
