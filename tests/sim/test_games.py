import math
from random import Random

import pytest

from tests.support.offline import rule_video
from vision_ref.match.config import make_config
from vision_ref.match.match import Match
from vision_ref.match.text.notation import write_play
from vision_ref.rules.snooker_lines import view_of
from vision_ref.sim.cases import HABITS, LEAGUE_HABITS
from vision_ref.sim.clips import short_frame_clip
from vision_ref.sim.games import club_frames, cowboy_game, demo_clip, frame_of, league_frames, pub_frame
from vision_ref.sim.kit import AMERICAN, ENGLISH, SNOOKER
from vision_ref.sim.layouts import racked


def rulings(clip, rules="pub", settings=("nominate=no",)):
    return rule_video(make_config(rules, settings, clip.kit.balls), clip.shots, clip.kit.table)


def calls(documents):
    return [(ruling["shooter"], tuple(foul["rule"] for foul in ruling["fouls"])) for ruling in documents]


def assert_no_ball_jumps(clip):
    """Between shots a ball stays where it stopped unless a hand has it."""
    for shot in clip.shots:
        for t_s, balls in (shot.start_s - 0.01, shot.before), (shot.end_s + 0.01, shot.after):
            seen = {ball.id: ball.position_mm for ball in clip.balls_at(t_s)}
            assert seen.keys() == {ball.id for ball in balls}
            assert all(math.dist(seen[ball.id], ball.position_mm) < 0.01 for ball in balls)


@pytest.mark.parametrize("kit", [ENGLISH, AMERICAN])
def test_a_pub_frame_is_played_from_the_rack_to_the_black(kit):
    clip = pub_frame(1, kit).clip()
    ruled, labels = rulings(clip), clip.labels("frame.mp4")
    assert len(clip.shots[0].before) == 16
    assert "black" not in [ball.id for ball in clip.shots[-1].after]
    assert [ruling["state"]["winner"] for ruling in ruled] == [None] * (len(ruled) - 1) + [labels["winner"]]
    assert calls(ruled) == [(shot["shooter"], tuple(shot["fouls"])) for shot in labels["shots"]]
    assert_no_ball_jumps(clip)


def test_a_cowboy_game_reaches_101_with_its_balls_put_back():
    clip = cowboy_game(0).clip()
    state = rulings(clip, "cowboy", ())[-1]["state"]
    assert state["points"][state["winner"]] == 101
    assert sum(len(shot.before) == 4 for shot in clip.shots) > 0.9 * len(clip.shots)
    assert_no_ball_jumps(clip)


def test_club_frames_have_every_habit_and_the_rulings_of_their_true_shots():
    clip = club_frames(0, frames=4).clip()
    labels = clip.labels("club.mp4")
    assert {habit for _, habit in labels["habits"]} == set(HABITS)
    assert calls(rulings(clip)) == [(shot["shooter"], tuple(shot["fouls"])) for shot in labels["shots"]]
    assert len(labels["between"]) == 8
    assert not any(start < shot.start_s < end for start, end in labels["between"] for shot in clip.shots)
    assert clip.balls_at(0) == clip.balls_at(clip.duration_s) == ()
    assert_no_ball_jumps(clip)


def test_league_frames_add_their_habits_and_have_the_rulings_of_their_true_shots():
    clip = league_frames(0, frames=2).clip()
    labels = clip.labels("league.mp4")
    assert len({habit for _, habit in labels["habits"]} & set(LEAGUE_HABITS)) >= 10
    assert calls(rulings(clip)) == [(shot["shooter"], tuple(shot["fouls"])) for shot in labels["shots"]]
    assert not any(start < shot.start_s < end for start, end in labels["between"] for shot in clip.shots)
    assert_no_ball_jumps(clip)


def test_the_demo_is_short_and_has_three_fouls_a_close_call_and_a_winner():
    clip = demo_clip()
    ruled = rulings(clip)
    assert 10 <= len(ruled) <= 14
    assert [fouls for _, fouls in calls(ruled) if fouls] == [("5c",), ("5a",), ("5b",)]
    assert min(truth.margin_mm for truth in clip.truths) < 1
    assert ruled[-1]["state"]["winner"] == 0


def test_the_snooker_demo_is_scored_from_its_shots_with_no_word_of_its_miss_or_its_free_ball():
    clip, match = demo_clip("snooker"), Match(make_config("snooker", ["reds=6"]))
    for shot in clip.shots:
        match = match.observe(shot, clip.kit.table)
    guessed = [write_play(step.play) for step in match.steps if step.assumed]
    assert [line.split()[0] for line in guessed] == ["choose", "free-ball"]
    assert match.history.frame.banked == clip.scoresheet.calls[-1].points
    assert match.history.frame.winner == clip.scoresheet.winners[0]
    assert_no_ball_jumps(clip)


@pytest.mark.parametrize("reds", [6, 10, 15])
def test_snooker_is_broken_off_from_where_a_red_can_be_seen(reds):
    balls = make_config("snooker", [f"reds={reds}"]).game.object_balls
    for seed in range(20):
        view = view_of(racked(SNOOKER, Random(seed), balls), balls[:reds], SNOOKER.ball_mm)
        assert any(edge.gap_mm > 0 for edges in view.balls for edge in edges)


def test_a_frame_with_no_groups_is_played_to_a_winner():
    clip = frame_of("wpa-10").clip()
    assert rulings(clip, "wpa-10", ())[-1]["state"]["winner"] == clip.scoresheet.winners[0]


@pytest.mark.parametrize(("foul", "fouls", "winner"), [(True, [(0, ("5a",))], 1), (False, [], 0)])
def test_the_short_frame_has_a_winner(foul, fouls, winner):
    ruled = rulings(short_frame_clip(foul=foul))
    assert [call for call in calls(ruled) if call[1]] == fouls
    assert ruled[-1]["state"]["winner"] == winner


def test_killer_is_played_to_a_winner_and_practice_comes_to_an_end():
    assert frame_of("killer", settings=["lives=2"]).scoresheet.winners
    assert len(frame_of("practice").script.played) == 20
