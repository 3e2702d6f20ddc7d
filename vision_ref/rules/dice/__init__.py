"""Dice pool: eight-ball for a kitchen table, played with two dice."""
