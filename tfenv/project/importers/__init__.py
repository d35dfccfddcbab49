"""One small reader for each foreign format. All of them fill a `Declaration`."""
