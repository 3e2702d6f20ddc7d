"""One module for each command family; each has a `register(app)`."""
