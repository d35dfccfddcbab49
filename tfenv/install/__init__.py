"""Unpacks and builds packages, copies them into a stage, and reads their records."""
