"""The network and the cache: configured mirrors, one downloader, and the folders that it fills."""
