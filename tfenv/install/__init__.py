"""From a lock to an environment: fetching, the two backends, the prefix transaction and the wiring."""
