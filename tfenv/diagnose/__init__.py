"""`doctor`: finds the faults of any environment, and repairs them."""
