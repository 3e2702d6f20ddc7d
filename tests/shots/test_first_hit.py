"""First hits, from measured paths with a camera's noise on them."""

from dataclasses import replace

import pytest

from tests.shots.drafts import measured, read, staged
from vision_ref.domain.evidence import Evidence
from vision_ref.domain.shots import ConcernKind
from vision_ref.shots.interpret import early_word, interpret
from vision_ref.sim.clips import case_clip
from vision_ref.sim.kit import AMERICAN, ENGLISH
from vision_ref.sim.physics import CueStroke


@pytest.mark.parametrize("fps", [15, 30, 120])
@pytest.mark.parametrize("case", ["pot", "wrong-ball", "kick", "near-miss", "miss"])
def test_a_plain_first_hit_is_sure_and_right(case, fps):
    clip = case_clip(case, seed=2, fps=fps)
    hit = read(clip).first_hit
    assert (hit.ball, hit.sure) == (clip.shots[0].first_hit.ball, True)


@pytest.mark.parametrize("kit", [ENGLISH, AMERICAN], ids=["light white", "equal balls"])
def test_split_hits_over_four_millimetres_are_settled_and_none_wrongly(kit):
    clips = [case_clip("split", seed, kit=kit) for seed in range(10)]
    calls = [(read(clip).first_hit, clip.shots[0].first_hit.ball) for clip in clips]
    assert [hit.ball for hit, _ in calls if hit.sure] == [truth for hit, truth in calls if hit.sure]
    wide = [hit.sure for (hit, _), clip in zip(calls, clips, strict=True) if clip.truths[0].margin_mm > 4]
    assert len(wide) >= 3 and all(wide)


@pytest.mark.parametrize(("direction", "likely"), [(-2.425, {"red-1", "yellow-1"}), (-2.445, {"red-1"})])
def test_a_split_hit_straight_off_a_cushion_is_in_doubt_at_two_millimetres_and_sure_at_five(direction, likely):
    clip = staged({"cue": (143, 194), "red-1": (81, 65), "yellow-1": (32, 31)}, CueStroke(direction, 1500))
    hit = read(clip).first_hit
    assert {one.ball for one in hit.candidates if one.chance > 0.1} == likely and hit.sure == (len(likely) == 1)


def test_a_close_call_carries_its_evidence():
    clip = staged({"cue": (400, 457), "red-1": (900, 427), "yellow-1": (904, 487)}, CueStroke(0, 1800))
    hit, contact_s = read(clip).first_hit, clip.shots[0].events[0].t_s
    assert [candidate.ball for candidate in hit.candidates] == ["red-1", "yellow-1"]
    assert hit.margin_mm == pytest.approx(clip.truths[0].margin_mm, abs=1.5)
    assert hit.candidates[0].white_mm == pytest.approx((861, 457), abs=3)
    assert hit.frames_s[0] <= contact_s + 0.004 and contact_s - 0.004 <= hit.frames_s[1]


def test_a_near_miss_of_a_ball_that_then_stays_hidden_is_not_sure():
    clip = staged({"cue": (400, 457), "yellow-1": (700, 508), "red-1": (1100, 450)}, CueStroke(0, 1500))
    draft = measured(clip)
    assert interpret(Evidence(draft), clip.kit.table, clip.kit.ball_mm).first_hit.sure
    paths = tuple(replace(p, points=p.points[:3]) if p.ball == "yellow-1" else p for p in draft.paths)
    hit = interpret(Evidence(replace(draft, paths=paths)), clip.kit.table, clip.kit.ball_mm).first_hit
    assert not hit.sure
    assert {candidate.ball for candidate in hit.candidates} == {"red-1", "yellow-1"}


def test_hitting_a_ball_that_the_camera_missed_is_not_a_sure_miss():
    clip = staged({"cue": (400, 457), "red-1": (900, 480)}, CueStroke(0, 1200))
    draft = measured(clip)
    draft = replace(draft, paths=tuple(path for path in draft.paths if path.ball == "cue"))
    assert not interpret(Evidence(draft), clip.kit.table, clip.kit.ball_mm).first_hit.sure


def test_a_ball_behind_the_white_that_the_cue_shades_is_not_hit():
    clip = staged({"cue": (400, 457), "yellow-1": (330, 460), "red-1": (900, 460)}, CueStroke(0, 1900))
    draft = measured(clip)

    def shaded(path):
        return replace(path, points=(path.points[0], *(replace(p, x_mm=p.x_mm - 3) for p in path.points[5:])))

    draft = replace(draft, paths=tuple(shaded(p) if p.ball == "yellow-1" else p for p in draft.paths))
    assert interpret(Evidence(draft), clip.kit.table, clip.kit.ball_mm).first_hit.ball == "red-1"


def test_early_word_is_given_of_a_plain_hit_and_not_of_a_split():
    plain, split = case_clip("wrong-ball", 1), case_clip("split", 1)
    assert early_word(Evidence(measured(plain)), plain.kit.table, plain.kit.ball_mm).first_hit.ball == "yellow-1"
    assert early_word(Evidence(measured(split)), split.kit.table, split.kit.ball_mm) is None


def test_a_jump_is_raised_and_the_ball_beyond_is_the_first_hit():
    clip = case_clip("jump", 1)
    shot = read(clip)
    assert [concern.kind for concern in shot.concerns] == [ConcernKind.JUMP]
    assert shot.first_hit.ball == clip.shots[0].first_hit.ball


def test_a_touching_ball_is_raised():
    clip = staged({"cue": (400, 457), "yellow-1": (400, 506.5), "red-1": (900, 440)}, CueStroke(-0.03, 1200))
    assert [(concern.kind, concern.ball) for concern in read(clip).concerns] == [(ConcernKind.TOUCHING, "yellow-1")]


def test_a_white_that_chases_a_ball_from_close_by_may_be_a_double_hit():
    clip = staged({"cue": (400, 457), "red-1": (460, 457)}, CueStroke(0, 900), fps=60)
    draft = measured(clip)
    assert not interpret(Evidence(draft), clip.kit.table, clip.kit.ball_mm).concerns
    white, red = (next(path for path in draft.paths if path.ball == ball) for ball in ("cue", "red-1"))
    chase = [replace(w, x_mm=w.x_mm + 0.8 * (r.x_mm - 460)) for w, r in zip(white.points, red.points, strict=False)]
    draft = replace(draft, paths=(replace(white, points=tuple(chase)), red))
    concerns = interpret(Evidence(draft), clip.kit.table, clip.kit.ball_mm).concerns
    assert [concern.kind for concern in concerns] == [ConcernKind.DOUBLE_HIT]


def test_a_ball_that_moves_before_the_first_contact_in_sight_leaves_the_call_open():
    # The camera has missed the red, which the white grazes on to the black on its way to the yellow.
    layout = {"cue": (300, 457), "red-1": (500, 410), "black": (530, 345), "yellow-1": (1115, 632)}
    clip = staged(layout, CueStroke(0, 1500))
    assert [event.balls[-1] for event in clip.shots[0].events if "cue" in event.balls][:2] == ["red-1", "yellow-1"]
    draft = measured(clip)
    draft = replace(draft, paths=tuple(path for path in draft.paths if path.ball != "red-1"))
    assert not interpret(Evidence(draft), ENGLISH.table, ENGLISH.ball_mm).first_hit.sure


def test_the_front_ball_of_a_frozen_pair_is_hit_first_though_it_hardly_moves():
    layout = {"cue": (300, 457), "red-1": (900, 457), "yellow-1": (950.9, 457)}
    hits = [read(staged(layout, CueStroke(0, 3000 + 700 * seed), 25), seed=seed).first_hit for seed in range(4)]
    assert [hit.ball for hit in hits] == ["red-1"] * 4 and any(hit.sure for hit in hits)


def test_a_graze_too_thin_to_see_leaves_a_later_hit_in_doubt_and_a_clear_pass_does_not():
    layouts = ({"cue": (400, 457), "yellow-1": (700, 457 + aside), "red-1": (1100, 450)} for aside in (49.1, 58))
    grazed, passed = (read(staged(layout, CueStroke(0, 1200))).first_hit for layout in layouts)
    assert (passed.ball, passed.sure) == ("red-1", True)
    assert "yellow-1" in {one.ball for one in grazed.candidates} and not (grazed.sure and grazed.ball == "red-1")


def test_a_miss_by_less_than_can_be_measured_is_not_sure():
    clips = [staged({"cue": (400, 457), "red-1": (900, 457 + aside)}, CueStroke(0, 700)) for aside in (49.6, 53.2, 58)]
    assert [clip.shots[0].first_hit.ball for clip in clips] == [None, None, None]
    assert [read(clip).first_hit.sure for clip in clips] == [False, False, True]


@pytest.mark.parametrize(
    ("layout", "stroke"),
    [
        ({"cue": (1321, 792.7), "red-1": (1328.4, 879.3), "black": (1428.3, 884.4)}, CueStroke(1.0764, 1717, top=-0.6)),
        ({"cue": (1238.2, 115.9), "red-1": (408.3, 831.5), "black": (384, 712)}, CueStroke(2.3856, 1872, 0.234, 0.166)),
    ],
    ids=["two contacts between three pictures", "a graze just before a cushion"],
)
def test_a_guessed_line_never_surely_overrules_the_contact_that_was_measured_first(layout, stroke):
    hits = [read(staged(layout, stroke, fps), noise_px=0.4, seed=fps).first_hit for fps in range(24, 46, 2)]
    assert {hit.ball for hit in hits if hit.sure} == {"red-1"}
