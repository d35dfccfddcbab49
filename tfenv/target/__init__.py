"""The machine that an environment is for: detected here, or declared."""
