"""Balls, tables, events and shots: standard library only."""
