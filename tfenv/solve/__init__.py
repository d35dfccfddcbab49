"""From a plan to a lock: uv chooses the wheels, and py-rattler the conda packages."""
