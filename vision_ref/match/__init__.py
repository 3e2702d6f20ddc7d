"""Matches as a fold over entries."""
