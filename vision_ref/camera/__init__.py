"""The camera model and saved calibrations."""
