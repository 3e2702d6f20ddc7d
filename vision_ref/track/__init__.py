"""Following balls from frame to frame."""
