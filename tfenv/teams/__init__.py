"""Which locks a team needs, which one a machine takes, and whether they are current."""
