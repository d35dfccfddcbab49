"""Network settings, logins, downloads, and the cache that they go into."""
