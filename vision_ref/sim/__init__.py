"""A simulated table with exact truth."""
