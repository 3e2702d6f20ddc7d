"""A camera referee for pool tables."""
