from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.video.samples import SIZE_PX, counting, encode, misstate_frame_count, number_in, numbered
from vision_ref.domain.errors import InputError
from vision_ref.video.corrections import Corrections
from vision_ref.video.frame import Frame
from vision_ref.video.pictures import write_picture
from vision_ref.video.reader import VideoFile
from vision_ref.video.slowed import tagged_slowdown
from vision_ref.video.timing import true_times
from vision_ref.video.writer import VideoWriter

EVEN = np.arange(40) / 30
UNEVEN = np.cumsum([0, *[0.016, 0.05, 0.033, 0.021] * 10])


def read(path, **options):
    with VideoFile(path, **options) as video:
        return list(video), video


def assert_counts(frames, times_s):
    assert [number_in(frame.image) for frame in frames] == list(range(len(times_s)))
    assert [frame.t_s for frame in frames] == pytest.approx(times_s - times_s[0], abs=0.001)


@pytest.mark.parametrize(
    ("name", "times_s", "options"),
    [
        ("plain.mp4", EVEN, {}),
        ("phone.MOV", UNEVEN, {"codec": "libx265", "turn": -90, "sound_s": 1.3}),
        ("left.mp4", EVEN, {"turn": 90}),
        ("hung upside down.mp4", EVEN, {"turn": 180}),
        ("long sound.mkv", UNEVEN, {"sound_s": 4}),
        ("screen.webm", UNEVEN, {"codec": "libvpx-vp9"}),
        ("webcam.avi", EVEN, {"codec": "mjpeg"}),
        ("b-frames.avi", EVEN, {"options": {"bf": "3", "b_strategy": "0"}}),
        ("late.mkv", EVEN + 500, {}),
        ("late.mp4", EVEN + 7, {}),
        ("broadcast.ts", EVEN + 500, {}),
        ("no stamps.h264", EVEN, {"options": {"tune": "zerolatency"}}),
        ("finale à 20:30 100%d.mp4", EVEN, {}),
        ("hd.mp4", EVEN, {"tags": (1, 1)}),
        ("full range.mp4", EVEN, {"tags": (1, 2)}),
    ],
)
def test_every_form_gives_the_same_upright_frames_and_times(tmp_path, name, times_s, options):
    frames, video = read(counting(tmp_path / name, times_s, **options))
    assert_counts(frames, times_s)
    assert (video.size_px, video.warning) == (SIZE_PX, None)
    for place in ((10, 10), (10, 120)):
        assert frames[0].image[place].tolist() == pytest.approx(numbered(0)[place].tolist(), abs=5)


@pytest.mark.parametrize("count", [0, 7, 5000])
def test_a_wrong_frame_count_changes_nothing(tmp_path, count):
    path = counting(tmp_path / "a.avi", EVEN, "mjpeg")
    misstate_frame_count(path, count)
    assert_counts(read(path)[0], EVEN)


def test_tags_in_a_cameras_own_code_page_change_nothing(tmp_path):
    path = counting(tmp_path / "a.mkv", EVEN)
    assert b"Lavf" in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(b"Lavf", "Café".encode("latin-1")))
    assert_counts(read(path)[0], EVEN)


@pytest.mark.parametrize(("turn", "stored_px"), [(0, (120, 96)), (90, (160, 72))])
@pytest.mark.parametrize("tagged", [True, False])
def test_pixels_come_out_square_by_the_header_or_by_the_shape_that_is_given(tmp_path, turn, stored_px, tagged):
    path = encode(tmp_path / "a.mp4", [(0, numbered(5, stored_px))], turn=turn, shape=Fraction(4, 3) if tagged else 1)
    [frame], video = read(path, corrections=Corrections(aspect=None if tagged else 160 / 96))
    assert (video.size_px, frame.image.shape[1::-1], number_in(frame.image)) == (SIZE_PX, SIZE_PX, 5)


def test_a_given_frame_rate_takes_the_place_of_a_files_own(tmp_path):
    frames, video = read(counting(tmp_path / "a.avi", EVEN, "mjpeg"), corrections=Corrections(fps=60))
    assert_counts(frames, EVEN / 2)
    assert (video.warning, video.duration_s) == (None, pytest.approx(40 / 60))


@pytest.mark.parametrize(
    ("filmed", "played", "slowed"),
    [("240", 30, 8), ("120.0", 30, 4), ("120", 60, 2), ("60", 30, None), ("30", 15, None), ("240", 120, None)],
)
def test_only_slow_motion_is_offered_as_slowed(filmed, played, slowed):
    assert tagged_slowdown({"com.android.capture.fps": filmed}, played) == slowed


def test_joined_recordings_keep_rising(tmp_path):
    part = counting(tmp_path / "part.ts", np.arange(90) / 30).read_bytes()
    (tmp_path / "joined.ts").write_bytes(part * 2)
    frames, _ = read(tmp_path / "joined.ts")
    assert [frame.t_s for frame in frames] == pytest.approx(np.arange(180) / 30, abs=0.001)


def test_real_footage_with_stamps_out_of_order(shared):
    with VideoFile(shared / "footage/real/run9.avi") as video:
        times_s = [frame.t_s for frame in video]
    assert times_s == pytest.approx(np.arange(1605) / 29.97)
    assert video.warning is None


@pytest.mark.parametrize(
    ("name", "options"),
    [("a.mp4", {"container_options": {"movflags": "faststart"}}), ("a.mkv", {}), ("a.avi", {"codec": "mjpeg"})],
)
def test_a_file_cut_short_gives_its_frames_and_a_warning(tmp_path, name, options):
    path = counting(tmp_path / name, np.arange(300) / 30, **options)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 2 // 3])
    frames, video = read(path)
    assert 100 < len(frames) < 250
    assert_counts(frames[:100], np.arange(100) / 30)
    assert np.abs(frames[-1].image.astype(int) - numbered(number_in(frames[-1].image))).mean() < 4
    assert "cut short" in video.warning


def unfinished(path):
    path.write_bytes(counting(path, EVEN).read_bytes()[:1500])


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("gone.mp4", lambda path: None, "does not exist"),
        ("folder", lambda path: path.mkdir(), "is a folder"),
        ("empty.mp4", lambda path: path.touch(), "is empty"),
        ("words.mp4", lambda path: path.write_text("not a video\n" * 99), "is not a video"),
        ("notes.txt", lambda path: path.write_text("not a video\n" * 999), "not a video"),
        ("still.jpg", lambda path: write_picture(path, numbered(1)), "still picture"),
        ("unfinished.mp4", unfinished, "never finished"),
        ("wide.mp4", lambda path: encode(path, [(0, numbered(0, (4200, 16)))]), "at most 4096"),
        ("thin.mp4", lambda path: encode(path, [(0, numbered(0, (4096, 2)))]), "too thin"),
    ],
)
def test_what_cannot_be_used_is_refused_in_one_line(tmp_path, name, make, cause):
    make(tmp_path / name)
    with pytest.raises(InputError, match=f"^.*{name}.*{cause}.*$"):
        VideoFile(tmp_path / name)


@given(st.lists(st.none() | st.floats(-1e5, 1e5), max_size=40), st.integers(0, 8))
def test_any_stamps_become_rising_times_with_the_pictures_in_order(stamps_s, window):
    timed = list(true_times(((stamp, index) for index, stamp in enumerate(stamps_s)), 0.04, window))
    assert [picture for _, picture in timed] == list(range(len(stamps_s)))
    assert all(np.diff([t_s for t_s, _ in timed]) > 0)
    assert not timed or timed[0][0] == 0


def test_a_lost_or_repeated_stamp_does_not_shift_the_rest():
    timed = true_times(zip([10, 11, None, 13, 13, 14], "abcdef", strict=True), 1.0, 0)
    assert [t_s for t_s, _ in timed] == [0, 1, 2, 3, 3.5, 4]


def test_threads_change_nothing(tmp_path):
    with VideoFile(counting(tmp_path / "a.mp4", UNEVEN), threads=2) as video:
        assert_counts(list(video), UNEVEN)


def test_written_video_keeps_times_and_colours(tmp_path):
    with VideoWriter(tmp_path / "new/é.mp4", (161, 97)) as writer:
        for index, t_s in enumerate(UNEVEN):
            writer.write(Frame(t_s, numbered(index, (161, 97))))
    frames, video = read(tmp_path / "new/é.mp4")
    assert_counts(frames, UNEVEN)
    assert video.size_px == (162, 98)
    assert frames[0].image[10, 10].tolist() == pytest.approx([20, 20, 220], abs=5)


def test_a_failed_write_leaves_the_old_file(tmp_path):
    (tmp_path / "a.mp4").write_bytes(b"old")
    with pytest.raises(KeyboardInterrupt), VideoWriter(tmp_path / "a.mp4", SIZE_PX) as writer:
        writer.write(Frame(0, numbered(0)))
        raise KeyboardInterrupt
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]
