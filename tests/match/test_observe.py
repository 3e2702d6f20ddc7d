"""What the match makes of the camera's doubts and mistakes."""

from dataclasses import replace

import pytest

from tests.match.seeing import TABLE, ball, see, shot, spread
from tests.rules.playing import play, pots, result
from tests.support.offline import rule_video
from vision_ref.domain.events import Line
from vision_ref.domain.observations import Contacted, Dropped, Racked, Settled
from vision_ref.domain.shots import BallPath, Candidate, Concern, ConcernKind, PathPoint
from vision_ref.domain.table import Pocket
from vision_ref.match.config import make_config
from vision_ref.match.match import Match
from vision_ref.match.scoring.plays import Choose
from vision_ref.match.text.views import scoreboard_document

BREAK = "hit red-1, pot red-1 foot-left"
REDS = play("pub", BREAK)
ON_BLACK = play("pub", f"{BREAK} / {pots(*(f'red-{n}' for n in range(2, 8)))}")
NEW = Match(make_config())


def call(match):
    found = result(match)
    return found["verdict"], found["fouls"], found["turn"]


def rack(black_mm=(1372.0, 457.0), order="ryrrbyyryrryyry"):
    places = [(row, across - row / 2) for row in range(5) for across in range(row + 1)]
    names = {"r": (f"red-{n}" for n in range(1, 8)), "y": (f"yellow-{n}" for n in range(1, 8)), "b": iter(["black"])}
    x_mm, y_mm = black_mm
    return tuple(
        ball(next(names[c]), x_mm + 44 * (row - 2), y_mm + 51 * y) for c, (row, y) in zip(order, places, strict=True)
    )


@pytest.mark.parametrize(
    ("line", "options", "expected"),
    [
        ("hit red-2", {"between": ["red-2", "red-3"]}, ("legal", [], 1)),
        ("hit yellow-1", {"between": ["yellow-1", None]}, ("foul", ["5b"], 1)),
        ("hit yellow-1", {"between": ["yellow-1", "red-2"]}, ("review", [], 1)),
        ("hit yellow-1, pot cue head-left", {"between": ["yellow-1", "red-2"]}, ("foul", ["5a"], 1)),
        ("hit red-2", {"between": []}, ("review", [], 1)),
        ("hit red-2, cushion red-2", {"unsure": [1]}, ("legal", [], 1)),
        ("hit red-2, pot red-2 side-left", {"unsure": [1]}, ("legal", [], 0)),
        ("miss", {"finished": False}, ("review", [], 1)),
    ],
)
def test_review_only_when_the_verdict_differs(line, options, expected):
    assert call(see(REDS, line, **options)) == expected


@pytest.mark.parametrize(
    ("line", "other", "chance", "verdict"),
    [
        ("hit red-2", "yellow-1", 0.01, "legal"),
        ("hit red-2", "yellow-1", 0.05, "review"),
        ("hit yellow-1", "red-2", 0.01, "review"),
    ],
)
def test_a_remote_chance_of_a_foul_asks_nobody_and_one_of_a_fair_shot_stops_the_buzzer(line, other, chance, verdict):
    seen = shot(REDS, line)
    candidates = Candidate(seen.first_hit.ball, 1 - chance), Candidate(other, chance)
    seen = replace(seen, first_hit=replace(seen.first_hit, sure=False, candidates=candidates))
    assert call(REDS.observe(seen, TABLE))[0] == verdict


def test_two_balls_at_the_same_instant_favour_the_shooter():
    split = shot(REDS, "hit yellow-1, hit red-2")
    split = replace(split, events=tuple(replace(event, t_s=1.0) for event in split.events))
    assert call(REDS.observe(split, TABLE)) == ("legal", [], 1)


@pytest.mark.parametrize(
    ("kind", "about", "line", "verdict"),
    [
        (ConcernKind.BALLS_MOVING, None, "hit red-2", "foul"),
        (ConcernKind.JUMP, "yellow-1", "hit red-2", "review"),
        (ConcernKind.DOUBLE_HIT, None, "hit red-2", "review"),
        (ConcernKind.BALL_MOVED, "red-3", "hit red-2", "review"),
        (ConcernKind.JUMP, "yellow-1", "miss", "foul"),
        (ConcernKind.TOUCHING, "red-2", "miss", "review"),
        (ConcernKind.TOUCHING, "red-2", "hit red-2", "review"),
        (ConcernKind.TOUCHING, "red-2", "hit red-3", "legal"),
        (ConcernKind.UNACCOUNTED, "red-2", "hit red-2", "legal"),
        (ConcernKind.UNACCOUNTED, "yellow-2", "hit red-2", "review"),
        (ConcernKind.OVER_POCKET, "red-2", "hit red-2, pot red-2 side-left", "review"),
    ],
)
def test_concerns(kind, about, line, verdict):
    assert call(see(REDS, line, concerns=(Concern(kind, 1.0, about),)))[0] == verdict


def test_a_jump_is_no_foul_where_the_book_allows_it():
    match = play("wpa-9", "hit 1, pot 1 foot-left, cross 2, cross 3")
    assert call(see(match, "hit 2, cushion 2", concerns=(Concern(ConcernKind.JUMP, 1.0, "3"),)))[0] == "legal"


def test_a_person_answers_a_review():
    asked = see(REDS, "hit yellow-1", between=["yellow-1", "red-2"])
    assert [option.word for option in asked.question.options] == ["legal", "foul"]
    answered = asked.enter(Choose("foul"))
    assert (call(answered), answered.question) == (("foul", ["5b"], 1), None)
    assert answered.records[-1].ruling.verdict == "foul"


def test_playing_past_a_review_gives_the_shooter_the_benefit():
    match = see(see(REDS, "hit yellow-1", between=["yellow-1", "red-2"]), "hit yellow-1")
    assert match.ruling_of(2).verdict == "review"
    assert "had the benefit" in match.ruling_of(2).note
    assert call(match) == ("legal", [], 0)


def test_a_recording_takes_the_answer_from_the_play_that_follows():
    lines = ["hit red-2", "hit yellow-1", "hit red-2"]  # a free shot, a second visit, and back
    shots = [
        shot(NEW, BREAK, is_break=True),
        shot(REDS, "hit red-2, pot red-3 side-left", between=["red-2", "yellow-1"]),
    ]
    left = [name for name in REDS.history.frame.balls if name != "red-3"]
    shots += [shot(REDS, line, ids=left, white=(300.0, 400.0)) for line in lines]
    rulings = rule_video(NEW.config, shots, TABLE)
    assert [(r["shooter"], r["verdict"]) for r in rulings[1:]] == [
        (0, "review"),
        (1, "legal"),
        (1, "legal"),
        (0, "legal"),
    ]


def test_an_unasked_nomination_wins_at_the_end():
    asked = see(ON_BLACK, "hit black, pot black side-left")
    assert (result(asked)["winner"], result(asked.finish())["winner"]) == (None, 0)
    assert call(asked.finish())[0] == "review"


def test_shots_between_frames_are_not_ruled_and_a_rack_starts_the_next():
    cleared = see(see(ON_BLACK, "hit black, pot black side-left"), "hit yellow-1")
    assert cleared.records[-1].ruling is None
    again = see(cleared.observe(Racked(9.0, rack()), TABLE), BREAK, is_break=True)
    assert (result(again)["shooter"], result(again)["frames"], scoreboard_document(again)["frame_number"]) == (
        1,
        [1, 0],
        2,
    )


def test_a_break_in_mid_frame_starts_a_new_one():
    match = see(REDS, BREAK, ids=NEW.history.frame.balls, is_break=True)
    assert (result(match)["verdict"], result(match)["groups"]) == ("legal", ["yellow", "red"])


def test_a_rack_that_was_not_flagged_is_still_a_break():
    assert result(see(NEW, "hit red-1", before=(ball("cue", 330, 457), *rack())))["fouls"] == ["5p"]


def test_a_break_whose_cushions_went_unseen_is_no_certain_foul():
    before = (ball("cue", 330, 457), *rack())
    assert (
        call(see(NEW, "hit red-1", before=before, after=[replace(b, x_mm=b.x_mm - 600) for b in before]))[0] == "review"
    )


@pytest.mark.parametrize(("line", "verdict"), [(Line.MIDDLE, "legal"), (Line.HEAD_STRING, "foul")])
def test_only_the_books_own_line_counts_on_the_break(line, verdict):
    match = Match(make_config("blackball"))
    seen = shot(match, "hit red-1, cross red-2, cross red-3", is_break=True)
    seen = replace(seen, events=tuple(replace(event, line=line) for event in seen.events))
    assert call(match.observe(seen, TABLE))[0] == verdict


def test_a_possible_snooker_is_a_review_in_blackball():
    match = play("blackball", BREAK)
    assert (call(see(match, "cushion cue, hit red-2"))[0], call(see(match, "hit red-2"))[0]) == ("review", "foul")


def test_a_frame_joined_late_has_no_groups_until_they_show():
    match = see(NEW, "hit black", ids=["red-1", "red-2", "yellow-1", "black"])
    assert (call(match), result(match)["groups"]) == (("legal", [], 1), [None, None])
    assert set(result(match)["balls"]) == {"red-1", "red-2", "yellow-1", "black"}
    assert call(see(match, "hit red-1, pot cue side-left"))[:2] == ("foul", ["5a"])
    assert call(see(match.enter(Choose("yellow")), "hit red-1"))[:2] == ("foul", ["5b"])


def test_renumbered_balls_are_matched_by_kind():
    renumbered = [name.replace("red-7", "red-1") for name in REDS.history.frame.balls]
    match = see(REDS, "hit red-1, pot red-1 side-left", ids=renumbered)
    assert (call(match), result(match)["points"]) == (("legal", [], 0), [2, 0])


def test_a_misread_number_takes_the_missing_balls_name():
    match = play("wpa-9", "hit 1, pot 4 foot-left, cross 2, cross 3")
    misread = [name.replace("1", "4") for name in match.history.frame.balls]
    assert call(see(match, "hit 4, cushion 4", ids=misread))[0] == "legal"


def test_a_ball_hidden_once_stays_up_and_one_gone_twice_is_down():
    without = [name for name in REDS.history.frame.balls if name != "red-7"]
    once = see(see(REDS, "hit red-2"), "hit yellow-1", ids=without)
    assert "red-7" in result(once)["balls"]
    assert "red-7" not in result(see(once, "hit red-2", ids=without))["balls"]


def test_a_yellow_that_passes_for_a_red_shot_after_shot_never_makes_the_black_a_certain_foul():
    misread = [name.replace("yellow-7", "red-3") for name in ON_BLACK.history.frame.balls]
    match = ON_BLACK
    for line in ("hit black, cushion black", "hit yellow-1, cushion yellow-1") * 2:
        match = see(match, line, ids=misread)
        assert call(match)[0] != "foul"
    assert call(see(match, "hit black, pot black foot-left", ids=misread))[0] != "foul"


@pytest.mark.parametrize(("speed_mm_s", "is_foul"), [(3500, False), (600, True)])
def test_a_fast_ball_that_seemed_to_drop_and_is_back_may_have_left_the_table(speed_mm_s, is_foul):
    path = BallPath("red-2", tuple(PathPoint(1 + n / 30, 1400 + n * speed_mm_s / 30, 50) for n in range(3)))
    potted = see(REDS, "hit red-2, pot red-2 foot-left", paths=(path,))
    back = see(potted, "hit yellow-1, cushion yellow-1", ids=REDS.history.frame.balls)
    assert (call(back)[0] == "foul") is is_foul


def test_a_pot_that_went_unseen_never_makes_the_black_a_certain_foul():
    one_left = play("pub", f"{BREAK} / {pots(*(f'red-{n}' for n in range(2, 7)))}")
    assert call(see(one_left, "hit black", ids=ON_BLACK.history.frame.balls))[0] == "review"


def test_a_ball_thought_down_that_is_played_is_up_again():
    assert call(see(ON_BLACK, "hit red-3", ids=[*ON_BLACK.history.frame.balls, "red-3"]))[0] == "legal"


def test_a_colour_that_changed_between_shots_is_no_certain_foul():
    match = see(REDS, "hit red-2, pot red-3 side-left")
    swap = {"red-2": "yellow-1", "yellow-1": "red-2"}
    before = tuple(ball(swap.get(b.id, b.id), b.x_mm, b.y_mm) for b in spread(match))
    assert call(see(match, "hit yellow-1", before=before))[0] == "review"
    assert match.early_foul(Contacted(1.0, before, shot(match, "hit yellow-1").first_hit), TABLE) is None


@pytest.mark.parametrize(("line", "rule"), [("hit yellow-1", "5b"), ("hit black", "5e"), ("hit red-2", None)])
def test_the_early_buzzer(line, rule):
    seen = shot(REDS, line)
    foul = REDS.early_foul(Contacted(1.0, seen.before, seen.first_hit), TABLE)
    assert (foul and foul.rule) == rule


def test_a_late_drop_asks_who_was_in_control():
    match = see(REDS, "hit red-2").observe(Dropped(9.0, "red-2", Pocket.SIDE_LEFT), TABLE)
    assert [option["label"] for option in scoreboard_document(match)["question"]["options"]] == ["Player 1", "Player 2"]
    assert match.observe(Settled(9.0, ()), TABLE) is match


@pytest.mark.parametrize(
    ("white", "outside"), [((366, 457), False), ((378, 457), False), ((400, 457), True), ((240, 330), True)]
)
def test_a_white_outside_the_d_is_warned_of_and_then_reviewed(white, outside):
    match = play("pub", f"{BREAK}, pot cue side-left")
    assert match.warnings(spread(match, white=white), TABLE) == ("The white is outside the D.",) * outside
    assert call(see(match, "hit yellow-1", white=white))[0] == ("review" if outside else "legal")


def test_after_a_foul_the_white_may_stay_where_it_lies():
    match = see(REDS, "miss", white=(800.0, 200.0))
    assert call(see(match, "hit yellow-1", white=(803.0, 200.0)))[0] == "legal"
    assert call(see(match, "hit yellow-1", white=(700.0, 200.0)))[0] == "review"


@pytest.mark.parametrize(
    ("balls", "warnings"),
    [
        (rack(), ()),
        (rack((1300.0, 457.0)), ("The rack is not on the spot.",)),
        (rack()[:-1], ("The rack seems to have 14 balls, not 15.",)),
        (rack(order="rrrrbrryyryyyyy"), ("The colours do not alternate around the rack.",)),
    ],
)
def test_a_wrong_rack_gets_a_warning(balls, warnings):
    assert NEW.warnings(balls, TABLE) == warnings


def test_a_ball_driven_off_goes_back_on_the_spot():
    match = play("pub", f"{BREAK} / hit red-2, off black")
    assert "Put the black back" in match.warnings([ball("black", 900, 200)], TABLE)[0]
    assert match.warnings([ball("black", 1372, 457)], TABLE) == ()
    assert match.warnings([ball("red-2", 1380, 457), ball("black", 1328, 457)], TABLE) == ()


def test_cowboy_holds_a_ball_off_while_its_spot_is_covered():
    start = (ball("cue", 300, 300), ball("1", 457, 457), ball("3", 1372, 457), ball("5", 914, 457))
    covered = (ball("cue", 1360, 450), start[1], start[3])
    match = see(Match(make_config("cowboy")), "hit 3, pot 3 foot-left", before=start, after=covered)
    assert match.warnings(covered, TABLE) == ("Hold the 3 off until its spot is clear.",)
    assert scoreboard_document(match)["held_off"] == ["3"]
    clear = (start[0], start[1], start[3])
    match = see(match, "hit 1, hit 5", before=covered, after=clear)
    assert match.warnings(clear, TABLE) == ("Put the 3 back on its spot.",)
    assert match.warnings((*clear, ball("3", 1300, 457)), TABLE) == ("The 3 is not on its spot.",)
    assert result(see(match, "hit 3, pot 3 foot-left", before=start, is_break=True))["points"] == [7, 0]
