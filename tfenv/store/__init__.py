"""Downloads, the cache, index and login settings, and the two engines that use them."""
