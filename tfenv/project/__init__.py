"""A project's own files: the team file, and what its code and dependency files ask for."""
