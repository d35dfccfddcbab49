"""Makes an environment for a request, a project or somebody's code, and commits it once it is verified."""
