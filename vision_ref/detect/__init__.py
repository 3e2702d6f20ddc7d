"""Finding and naming the balls in a picture."""
