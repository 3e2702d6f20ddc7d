"""One module for each exchange format."""
