"""Collecting, checking and exchanging training data."""
