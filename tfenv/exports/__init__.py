"""A lock in other forms: other tools' formats, and bundles."""
