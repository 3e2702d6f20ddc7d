"""The states that a frame may be in after play that was not seen, and how later play and people narrow them."""

from dataclasses import replace

import pytest

from tests.match.seeing import TABLE, ball, shot, spread
from tests.match.test_observe import BREAK, NEW, rack
from tests.rules.playing import play, result
from tests.support.offline import rule_video
from vision_ref.domain.observations import Contacted, Racked, Unseen
from vision_ref.domain.shots import Alias, Concern, ConcernKind
from vision_ref.match.entries import AddShot, Overrule, ToPlay, Undo
from vision_ref.match.match import Match
from vision_ref.match.scoring.plays import Choose
from vision_ref.match.text.notation import read_play
from vision_ref.match.text.sheet import shot_rows

MID_TABLE = (800.0, 300.0)
YELLOW_POT = "hit yellow-1, pot yellow-1 side-left"


class Table:
    """Player 0 is on reds, and has just potted one. The balls stay as each shot leaves them."""

    def __init__(self):
        self.match = play("pub", BREAK)
        self.balls = spread(self.match, white=MID_TABLE)
        self.shoot("hit red-2, pot red-2 side-left")

    def played(self, line, **options):
        seen = shot(self.match, line, before=self.balls, **options)
        struck = ("cue", seen.first_hit.ball)
        self.balls = tuple(replace(b, y_mm=b.y_mm + 33) if b.id in struck else b for b in seen.after)
        return replace(seen, after=self.balls)

    def shoot(self, line, **options):
        """The shooter and the verdict."""
        seen = self.played(line, **options)
        self.buzzed = self.match.early_foul(Contacted(1.0, seen.before, seen.first_hit, seen.aliases), TABLE)
        self.match = self.match.observe(seen, TABLE)
        return result(self.match)["shooter"], result(self.match)["verdict"]

    def hide(self, *lines, for_s=5.0):
        before = self.balls
        for line in lines:
            self.played(line)
        self.match = self.match.observe(Unseen(0.0, for_s, "The picture was black", before, self.balls), TABLE)

    def lift(self):
        self.balls = (ball("cue", 330.0, 457.0), *(b for b in self.balls if b.id != "cue"))

    def enter(self, entry):
        self.match = self.match.enter(entry)

    @property
    def frame(self):
        return self.match.history.frame


@pytest.fixture
def table():
    return Table()


def test_a_foul_on_a_record_that_was_never_in_doubt_is_called_at_the_contact(table):
    assert (table.shoot(YELLOW_POT), table.buzzed.rule) == ((0, "foul"), "5b")


@pytest.mark.parametrize(
    ("hidden", "line", "shooter"),
    [
        (["hit red-3"], "hit yellow-1", 1),
        (["hit red-3, pot red-3 side-left"], "hit red-4", 0),
        (["hit red-3, pot red-3 side-left", "hit red-4", "hit yellow-2, pot yellow-2 side-left"], YELLOW_POT, 1),
    ],
)
def test_the_balls_that_went_say_who_is_at_the_table(table, hidden, line, shooter):
    table.hide(*hidden, for_s=6.0 * len(hidden))
    assert (table.match.asks_who_plays, table.frame.turn) == (True, shooter)
    assert (table.shoot(line), table.match.asks_who_plays) == ((shooter, "legal"), False)


def test_the_record_follows_the_colour_that_is_played(table):
    table.hide("hit red-3", "hit yellow-1", "hit red-3", for_s=60.0)
    assert table.shoot("hit yellow-2, pot yellow-2 side-left") == (1, "legal")
    again = Table()
    again.hide("hit red-3", "hit yellow-1", for_s=60.0)
    assert again.shoot("hit red-4, pot red-4 side-left") == (0, "legal")


def test_a_white_taken_in_hand_shows_a_foul_that_was_not_seen(table):
    table.hide("hit yellow-1")
    table.lift()
    assert (table.shoot("hit red-3"), table.shoot("hit yellow-2")) == ((1, "legal"), (1, "legal"))


def test_a_foul_that_the_players_called_is_followed(table):
    table.shoot("hit red-3")
    table.lift()
    assert (table.shoot("hit red-3")[1], table.buzzed) == ("legal", None)


def test_an_in_off_is_a_foul_whoever_played_it(table):
    table.hide("hit red-3")
    assert table.shoot("hit yellow-1, pot cue side-left") == (1, "foul")


def test_a_stretch_in_which_nothing_moved_leaves_no_doubt(table):
    table.hide()
    assert (table.match.asks_who_plays, table.shoot("hit yellow-1")) == (False, (0, "foul"))


def test_a_shot_that_was_missed_in_silence_shows_in_the_layout(table):
    table.played("hit red-3")
    assert (table.shoot("hit yellow-1"), table.buzzed) == ((1, "legal"), None)
    assert "taken to have been missed" in result(table.match)["note"]


def test_a_ball_under_an_arm_is_no_missed_shot(table):
    seen = table.played("hit yellow-1")
    covered = replace(seen, before=tuple(b for b in seen.before if b.id != "red-5"))
    assert result(table.match.observe(covered, TABLE))["verdict"] == "foul"


def test_a_stretch_with_no_layout_after_it_stays_open(table):
    table.match = table.match.observe(Unseen(0.0, 5.0, "Lost", table.balls), TABLE)
    table.played("hit red-3")
    assert table.shoot("hit yellow-1") == (1, "legal")


def test_a_lapsed_review_is_not_trusted(table):
    assert table.shoot("hit yellow-1", between=["yellow-1", "red-3"]) == (0, "review")
    table.shoot("hit yellow-2")
    assert (table.shoot("hit yellow-3"), table.buzzed) == ((1, "legal"), None)
    assert [foul.rule for foul in table.match.ruling_of(3).fouls] == ["5b"]


def test_one_wrong_call_does_not_spread(table):
    table.enter(read_play("turn 1"))
    lines = ["hit red-3, pot red-3 side-left", "hit red-4", "hit yellow-1", "hit red-5", "hit yellow-2", "hit red-5"]
    calls = [table.shoot(line) for line in lines]
    assert [verdict for _, verdict in calls].count("foul") == 1
    assert calls[-2:] == [(1, "legal"), (0, "legal")]


def test_a_ball_that_the_camera_never_finds_still_excuses(table):
    table.balls = tuple(b for b in table.balls if b.id != "red-7")
    for line in "hit red-3", "hit yellow-1", "hit red-3", "hit yellow-1":
        assert table.shoot(line)[1] == "legal"
    assert (table.shoot("hit yellow-2"), table.buzzed) == ((0, "review"), None)


def test_a_ball_that_may_be_another_is_no_foul(table):
    assert table.shoot("hit yellow-1", aliases=(Alias("yellow-1", "red-3", 0.05),)) == (0, "review")
    assert table.buzzed is None


def test_a_review_says_what_was_not_seen(table):
    table.shoot("hit red-3", between=[], unseen="The white was under an arm")
    assert result(table.match)["note"].startswith("The white was under an arm. ")
    assert table.match.question.text.startswith("The white was under an arm. ")


def in_doubt(table):
    """Player 0 potted out of sight, and then somebody hit a yellow."""
    table.hide("hit red-3, pot red-3 side-left")
    assert table.shoot("hit yellow-1")[1] == "review"
    return len(table.match.records)


@pytest.mark.parametrize(("word", "shooter", "turn"), [("foul", 0, 1), ("legal", 1, 0)])
def test_the_answer_to_a_review_picks_the_hypothesis_that_explains_it(table, word, shooter, turn):
    number = in_doubt(table)
    table.enter(Choose(word))
    ruling = table.match.ruling_of(number)
    assert (ruling.shooter, ruling.verdict, table.frame.turn) == (shooter, word, turn)


@pytest.mark.parametrize(("player", "rulings"), [(1, [(0, "foul"), (1, "legal")]), (0, [(1, "legal"), (0, "legal")])])
def test_saying_who_is_to_play_puts_the_waiting_rulings_right(table, player, rulings):
    number = in_doubt(table)
    table.shoot("hit red-4, pot red-4 side-left")
    before = table.match.hypotheses
    table.enter(ToPlay(player))
    assert [(r.shooter, r.verdict) for r in map(table.match.ruling_of, (number, number + 1))] == rulings
    assert (table.frame.turn, table.match.asks_who_plays) == (player, False)
    assert table.match.enter(Undo()).hypotheses == before


def test_a_missed_shot_that_is_entered_replaces_the_guess(table):
    table.hide("hit red-3, pot red-3 side-left")
    stroke = read_play("hit red-3, pot red-3 side-left")
    typed = table.match.enter(stroke)
    table.shoot("hit red-4")
    added = table.match.enter(AddShot(len(table.match.records), stroke))
    assert [row["player"] for row in shot_rows(added)] == ["Player 1"] * 4
    assert not any(step.assumed for match in (typed, added) for step in match.steps)


def test_an_overrule_outlasts_a_change_of_hypothesis(table):
    table.hide("hit red-3")
    table.enter(Overrule(2, (), "Fair"))
    table.shoot("hit red-4, pot red-4 side-left")
    table.shoot("hit red-5, pot red-5 side-left")
    assert (table.frame.turn, table.match.ruling_of(2).note) == (0, "Overruled. Fair")


RACK = (ball("cue", 330.0, 457.0), *rack())
SCATTERED = spread(NEW, [name for name in NEW.history.frame.balls if name != "yellow-7"], MID_TABLE)


@pytest.mark.parametrize("racked", [[], [Racked(0.0, RACK)]])
def test_a_break_that_was_not_seen(racked):
    seen = [*racked, Unseen(1.0, 7.0, "Dark", RACK, SCATTERED), shot(NEW, "hit yellow-1", before=SCATTERED)]
    (ruling,) = rule_video(NEW.config, seen, TABLE)
    assert (ruling["shooter"], ruling["verdict"], ruling["state"]["groups"]) == (0, "legal", ["yellow", "red"])


@pytest.mark.parametrize("stretch", [(RACK, RACK), (RACK, SCATTERED), (SCATTERED, RACK), ((), RACK), (RACK, ())])
def test_a_stretch_before_the_break_does_no_harm(stretch):
    match = NEW
    for seen in Racked(0.0, RACK), Unseen(1.0, 7.0, "Dark", *stretch), shot(NEW, BREAK, before=RACK, is_break=True):
        match = match.observe(seen, TABLE)
    assert (result(match)["shooter"], match.history.standing.results, match.rivals) == (0, (), ())


def test_a_stretch_after_the_frame_changes_nothing(table):
    table.enter(read_play("concede 1"))
    steps = table.match.steps
    table.hide("hit red-3, pot red-3 side-left")
    assert (table.match.steps, table.match.asks_who_plays) == (steps, False)


def test_balls_cleared_away_win_nobody_the_frame(table):
    table.match = table.match.observe(Unseen(0.0, 20.0, "Dark", table.balls, table.balls[:1]), TABLE)
    assert table.frame.winner is None


def test_a_frame_lost_on_a_foul_stays_lost_while_the_black_is_knocked_about(table):
    table.enter(read_play("balls black"))
    table.balls = spread(table.match, white=MID_TABLE)
    assert table.shoot("miss") == (0, "foul")
    for _ in range(3):
        table.match = table.match.observe(table.played("hit black"), TABLE)
    assert (table.frame.winner, table.match.records[-1].ruling) == (1, None)


def test_a_cowboy_ball_back_on_its_spot_was_potted():
    match = play("cowboy", "hit 3, pot 3 foot-left")
    before = (ball("cue", 300, 300), ball("1", 457, 457), ball("3", 1372, 457), ball("5", 700, 200))
    after = (ball("cue", 650, 250), *before[1:3])
    lost = Concern(ConcernKind.UNACCOUNTED, 2.0, "5")
    match = match.observe(shot(match, "hit 5", before=before, after=after, concerns=(lost,)), TABLE)
    match = match.observe(shot(match, "hit 1, hit 3", before=(*after, ball("5", 914, 457))), TABLE)
    assert (result(match)["shooter"], result(match)["points"]) == (0, [9, 0])


def test_a_fault_in_ruling_one_shot_loses_no_other(table, monkeypatch):
    lines = ["hit red-3, pot red-3 side-left", "hit red-4", "hit yellow-1"]
    shots, faults, real = [table.played(line) for line in lines], [], Match.observe
    monkeypatch.setattr(Match, "observe", lambda m, seen, at: 1 / 0 if seen is shots[1] else real(m, seen, at))
    rulings = rule_video(NEW.config, shots, TABLE, faults.append)
    assert [ruling and (ruling["shooter"], ruling["verdict"]) for ruling in rulings] == [
        (0, "legal"),
        None,
        (1, "legal"),
    ]
    assert [type(fault) for fault in faults] == [ZeroDivisionError]
