"""Finding the table and the camera in a picture."""
