"""Small, widely varied pictures of part of a table, for training the detector and the namer."""
