"""A recording is read the same in two processes as in one."""

import psutil
import pytest

from vision_ref.analysis import second_core, whole_file
from vision_ref.analysis.setup import Setup
from vision_ref.domain.errors import InputError
from vision_ref.match.config import make_config
from vision_ref.sim.games import pub_frame
from vision_ref.video.frame import Frame
from vision_ref.video.writer import VideoWriter

SIZE_PX = (800, 450)


@pytest.fixture(autouse=True)
def short_batches(monkeypatch):
    monkeypatch.setattr(whole_file, "_WORTH_A_PROCESS_S", 0)
    monkeypatch.setattr(second_core, "_BATCH", 70)


@pytest.fixture(scope="module")
def clip():
    return pub_frame(1, strokes=3).clip(1, SIZE_PX)


@pytest.fixture(scope="module")
def videos(clip, tmp_path_factory):
    """In the second, the table is seen for a while with no rack, which then appears at the other end."""
    plain, turned = (tmp_path_factory.mktemp("videos") / name for name in ("plain.mp4", "turned.mp4"))
    scattered = clip.picture(clip.shots[0].end_s + 0.1)
    pictures = [frame.image for frame in clip.frames()]
    for path, images in (plain, pictures), (turned, [image[::-1, ::-1] for image in [scattered] * 90 + pictures]):
        with VideoWriter(path, SIZE_PX, 30, preset="ultrafast") as writer:
            for index, image in enumerate(images):
                writer.write(Frame(index / 30, image.copy()))
    return {"plain": plain, "turned": turned}


def helpers():
    return [one for one in psutil.Process().children() if "vision_ref.helper_process" in one.cmdline()]


@pytest.mark.parametrize("name", ["plain", "turned"])
def test_two_processes_find_the_shots_and_rulings_that_one_does(clip, videos, name):
    asked, running = (videos[name], Setup(clip.kit.table, clip.kit.balls), make_config("pub")), set()
    two = whole_file.analyse(*asked, progress=lambda t_s, _: t_s > 1 or running.update(helpers()))
    one = whole_file.analyse(*asked, watch=lambda *_: None)
    assert len(running) == 1 and not helpers()
    assert two.document() == one.document() and two.shots == one.shots
    assert len(two.shots) == len(clip.shots) and two.shots[0].is_break and all(two.rulings)
    assert min(ball.x_mm for ball in two.shots[0].before if ball.id != "cue") > clip.kit.table.length_mm / 2


def test_a_second_process_that_is_killed_is_an_error_and_no_short_answer(clip, videos):
    def kill(t_s, _):
        for helper in helpers() if 5 < t_s < 5.1 else ():
            helper.kill()

    with pytest.raises(ChildProcessError, match="ended early"):
        whole_file.analyse(videos["plain"], Setup(clip.kit.table, clip.kit.balls), progress=kill)


def test_a_video_with_no_table_is_refused_and_leaves_no_process(clip, tmp_path):
    with VideoWriter(tmp_path / "dark.mp4", SIZE_PX, 30) as writer:
        for index in range(5):
            writer.write(Frame(index / 30, clip.picture() * 0))
    with pytest.raises(InputError, match=r"dark\.mp4"):
        whole_file.analyse(tmp_path / "dark.mp4", Setup(clip.kit.table))
    assert not helpers()
