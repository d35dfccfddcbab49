"""Try, read the failure, change the request, try again: one table of rules, and one loop."""
