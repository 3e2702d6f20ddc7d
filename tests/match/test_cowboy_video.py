"""Cowboy scored from pictures, with balls put back by hand between the shots."""

import json
from random import Random

from vision_ref.sim.clips import film
from vision_ref.sim.kit import COWBOY
from vision_ref.sim.player import Players

# Each stroke, with the verdict and the points after it. The second player's inning is wiped by the scratch.
GAME = [
    ("break", "legal", [0, 0]),
    ("pot", "legal", [0, 5]),
    ("carom", "legal", [0, 6]),
    ("in-off", "foul", [0, 0]),
    ("pot", "legal", [5, 0]),
]


def ending(verdict, points):
    return lambda ruling, board: (ruling["verdict"], board["points"]) == (verdict, points)


def test_analyse_scores_a_simulated_game(cli, tmp_path):
    players = Players(COWBOY, "cowboy", Random(3))
    for verb, verdict, points in GAME:
        assert players.play(verb, ending(verdict, points), rounds=60)
    video = film(players.script, 0, size_px=(960, 540), fps=24).write(tmp_path / "cowboy.mp4")
    answer = cli("analyse", video, "--table", "us-8ft", "--rules", "cowboy", "--balls", "cowboy", "--json")
    rulings = [shot["ruling"] for shot in json.loads(answer.stdout)["shots"]]
    assert [(ruling["verdict"], ruling["state"]["points"]) for ruling in rulings] == [stroke[1:] for stroke in GAME]
