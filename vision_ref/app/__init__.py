"""Wiring, threads, health and shutdown."""
