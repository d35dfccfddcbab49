"""Recipes and rules that turn a request and its targets into a plan. Pure: no network, no processes."""
