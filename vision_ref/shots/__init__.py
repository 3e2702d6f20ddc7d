"""From ball paths to shot events."""
