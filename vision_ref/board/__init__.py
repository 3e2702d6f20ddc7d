"""The serial signal board."""
