"""The colours that makers give to balls 1 to 7; a stripe has the colour of the number eight below it."""

STANDARD = ("yellow", "blue", "red", "purple", "orange", "green", "maroon")
TELEVISION = ("yellow", "blue", "red", "pink", "orange", "green", "brown")
TELEVISION_PURPLE = ("yellow", "blue", "red", "pink", "purple", "green", "brown")
PALETTES = (STANDARD, TELEVISION, TELEVISION_PURPLE)
