"""The two ways to make an environment, pip and conda, behind one Protocol."""
