"""An environment on disk: who owns which file, sync, the receipt and the wiring."""
