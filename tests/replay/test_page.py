"""The replay page in Chromium."""

import base64
import re
from dataclasses import replace

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from tests.replay.filmed import play, send
from tests.support.browser import browser, look_at, page, slow_line  # noqa: F401
from tests.support.camera import Camera
from tests.support.running import Running, wait_until
from vision_ref.camera.files import save_calibration
from vision_ref.replay.footage import delete_footage
from vision_ref.sim.clips import case_clip
from vision_ref.store.clips import ClipStore
from vision_ref.video.motion_gate import STILL_AFTER_S
from vision_ref.video.pictures import jpeg_bytes
from vision_ref.video.reader import VideoFile

SNAPSHOT = """video => {
  const canvas = document.createElement("canvas");
  [canvas.width, canvas.height] = [video.videoWidth, video.videoHeight];
  canvas.getContext("2d").drawImage(video, 0, 0);
  return canvas.toDataURL().split(",")[1];
}"""


@pytest.fixture
def phone(page):  # noqa: F811
    return page


def press(phone, name):
    phone.get_by_role("button", name=name, exact=True).click()


def frame_named(phone):
    return int(re.search(r"Picture (\d+)", phone.locator("output").inner_text())[1]) - 1


def frame_shown(phone, images):
    """Which of the images the video's own pixels are."""
    video = phone.locator("video")
    wait_until(lambda: video.evaluate("video => !video.seeking && video.readyState > 1"))
    shown = cv2.imdecode(np.frombuffer(base64.b64decode(video.evaluate(SNAPSHOT)), np.uint8), cv2.IMREAD_COLOR)
    return int(np.argmin([cv2.norm(shown, image) for image in images]))


def test_a_split_hit_is_played_stepped_through_and_overruled(phone, tmp_path):
    """From the pixels of a variable-rate recording, through the real command."""
    scene = case_clip("split", seed=1, size_px=(800, 450)).viewed(uneven=0.4, dropped=0.1)
    source = scene.write(tmp_path / "à revoir.mp4")
    with Running(tmp_path / "data", source, *scene.arguments, command="review") as review:
        [stored] = wait_until(ClipStore(tmp_path / "data").stored)
        # As if the footage came between the page's asking for the shot and for the list.
        early = review.get(f"/api/replay/{stored.shot}") | {"footage": False, "version": "", "saving": True}
        phone.route(f"**/api/replay/{stored.shot}", lambda route: route.fulfill(json=early), times=1)
        phone.goto(f"{review.url}/replay?shot={stored.shot}")
        expect(phone.locator("video")).to_be_visible()
        clip = ClipStore(tmp_path / "data").find(stored.match, stored.shot)
        with VideoFile(source) as video:
            images = [frame.image[clip.crop.region] for frame in video if frame.t_s > clip.times_s[0] - 0.001]
        assert np.ptp(np.diff(clip.times_s)) > 0.02

        expect(phone.locator("#evidence")).to_contain_text("The white left the cue at")
        phone.get_by_label("Speed").select_option("4")
        phone.get_by_role("button", name="Strike").click()
        strike = frame_named(phone)
        press(phone, "Play")
        wait_until(lambda: frame_named(phone) > strike + 2 and frame_shown(phone, images) > strike + 2)
        assert phone.locator("video").evaluate("video => video.playbackRate") == 0.25

        press(phone, "Zoom")
        press(phone, "Zoom")
        expected = frame_named(phone)
        contact_s = next(event.t_s for event in scene.shots[0].events if event.kind == "contact")
        assert clip.times_s[expected] - 0.01 < contact_s < clip.times_s[expected + 1] + 0.01
        for step, act in [
            *[(1, lambda: phone.keyboard.press("ArrowRight"))] * 4,
            *[(-1, lambda: press(phone, "Previous frame"))] * 5,
            (1, lambda: press(phone, "Next frame")),
            (-1, lambda: phone.keyboard.press("ArrowLeft")),
            (3, lambda: swipe(phone, 45)),
        ]:
            act()
            expected += step
            assert frame_named(phone) == expected
            wait_to_show(phone, images, expected)

        press(phone, "Overrule")
        phone.get_by_label("The shot was").select_option("5b")
        phone.get_by_label("Note").fill("The other ball moved first")
        press(phone, "Change the call")
        expect(phone.locator("#heading")).to_contain_text("rule 5b")
        expect(phone.locator("#decision")).to_contain_text("The other ball moved first")
        phone.goto(review.url)
        expect(phone.locator("body")).to_contain_text("2 visits")


def test_a_shot_out_of_a_doze_has_every_frame_of_its_lead_in_and_plays_across_the_join(phone, tmp_path):
    scene = case_clip("pot", size_px=(800, 450))
    shot, data = scene.shots[0], tmp_path / "data"
    save_calibration(tmp_path / "table.json", scene.calibration)
    with (
        Camera(scene.picture(shot.start_s - 0.3)) as camera,
        Running(data, "--source", camera.url, "--calibration", tmp_path / "table.json") as run,
    ):
        run.wait_for(lambda state: state["camera"]["status"] == "watching")
        dozing_by = camera.sent + 30 * (STILL_AFTER_S + 3)
        wait_until(lambda: camera.sent > dozing_by)
        camera.play(scene.frames(shot.start_s - 0.3, shot.end_s + 0.9))
        [stored] = wait_until(ClipStore(data).stored)
        clip = ClipStore(data).find(stored.match, stored.shot)
        assert np.diff(clip.times_s) == pytest.approx(1 / 30, abs=0.002)
        with VideoFile(clip.video) as video:
            images = [frame.image for frame in video]

        phone.goto(f"{run.url}/replay")
        phone.get_by_role("button", name="Strike").click()
        strike = frame_named(phone)
        assert strike >= 59
        phone.locator("video").evaluate("video => { video.currentTime = 0; }")
        press(phone, "Play")
        wait_until(lambda: frame_named(phone) > strike + 2 and frame_shown(phone, images) > strike + 2)
        assert phone.locator("video").evaluate("video => video.error") is None


def wait_to_show(phone, images, index):
    wait_until(lambda: frame_shown(phone, images) == index, lambda: f"{frame_shown(phone, images)} is not {index}")


def swipe(phone, across_px):
    phone.locator(".footage").hover(position={"x": 100, "y": 100})
    phone.mouse.down()
    phone.locator(".footage").hover(position={"x": 100 + across_px, "y": 100})
    phone.mouse.up()


def test_shots_are_chosen_disputed_corrected_and_put_back(phone, club):
    _, frames, shots = play()
    phone.route("**/api/picture.jpg*", lambda route: route.fulfill(body=jpeg_bytes(frames[-1].image)))
    phone.goto(f"{club.url}/replay?shot={club.ids[0]}")
    expect(phone.locator("h1")).to_have_text("Shot 1 · <script>")
    phone.locator("#shots .shot").first.click()
    expect(phone.locator("#evidence .notice")).to_contain_text("cannot settle")
    wait_until(lambda: phone.locator("#evidence img").evaluate("picture => picture.naturalWidth"))
    assert phone.evaluate("document.documentElement.scrollWidth") == phone.viewport_size["width"]

    expect(phone.locator(".footage .trails")).to_be_visible()
    phone.get_by_label("Paths").uncheck()
    expect(phone.locator(".footage .trails")).to_be_hidden()

    press(phone, "Mark disputed")
    expect(phone.locator("h1")).to_contain_text("disputed")
    press(phone, "Correct the shot")
    look_at(phone, "correct-events")
    assert phone.get_by_role("dialog").evaluate("sheet => sheet.scrollWidth <= sheet.clientWidth")
    for _ in "out of the order", "and back in, last":
        press(phone, "Hit a yellow")
    press(phone, "Enter the shot")
    expect(phone.locator("#heading")).to_contain_text("Hit a red before a yellow")
    assert club.get("/api/state")["turn"] == 0

    press(phone, "Put balls back")
    expect(phone.get_by_role("dialog").get_by_role("status")).to_contain_text(" of 4 placed")
    club.balls = [replace(ball, x_mm=ball.x_mm + 30 * (ball.id == "red-1")) for ball in shots[2].before]
    expect(phone.get_by_role("dialog").get_by_role("listitem")).to_have_text([re.compile("3[01] mm")])
    expect(phone.locator(".putback .live [data-ball]")).to_have_count(1)
    look_at(phone, "put-back")
    club.balls = shots[2].before
    expect(phone.get_by_role("dialog").get_by_role("status")).to_have_text("Every ball is back.")
    press(phone, "Close")

    with phone.expect_download() as saving:
        press(phone, "Save report")
    assert saving.value.suggested_filename == "match-1-shot-3.html"
    phone.goto("about:blank")
    phone.set_content(saving.value.path().read_text())
    assert wait_until(lambda: phone.locator("video").evaluate("video => video.videoWidth")) > 1000


def test_the_drawing_plays_alone_when_the_footage_has_gone(phone, club, data):
    delete_footage(data, 1)
    phone.goto(f"{club.url}/replay?shot={club.ids[1]}")
    potted = phone.locator(".drawing [data-ball=yellow-1]")
    expect(potted).to_be_visible()
    press(phone, "Play")
    expect(potted).to_have_count(0)
    expect(phone.locator("output")).to_contain_text("no footage")


def touch(phone, *fingers):
    """Each finger goes from its first place to its second."""
    device = phone.context.new_cdp_session(phone)
    for kind, share in ("touchStart", 0), ("touchMove", 0.5), ("touchMove", 1):
        places = [np.add(start, share * np.subtract(end, start)).tolist() for start, end in fingers]
        points = [{"x": x, "y": y, "id": index} for index, (x, y) in enumerate(places)]
        device.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    device.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def centre_of(element):
    box = element.bounding_box()
    return np.array([box["x"] + box["width"] / 2, box["y"] + box["height"] / 2])


def test_a_picture_is_pinched_and_panned_anywhere_and_zoomed_on_any_event(phone, club):
    phone.goto(f"{club.url}/replay?shot={club.ids[1]}")
    stage, lens = phone.locator(".footage"), phone.locator(".footage .lens")
    frame, whole, spot = frame_named(phone), stage.bounding_box(), centre_of(stage) + np.array([60, 20])

    def has_gone(by):
        return np.abs(centre_of(lens) - centre_of(stage) - by).max() < 2

    touch(phone, (spot - (20, 0), spot - (60, 0)), (spot + np.array([20, 0]), spot + np.array([60, 0])))
    wait_until(lambda: has_gone((-120, -40)))
    assert lens.bounding_box()["width"] == pytest.approx(3 * whole["width"], abs=2)
    touch(phone, (spot, spot + np.array([50, -30])))
    wait_until(lambda: has_gone((-70, -70)))
    assert frame_named(phone) == frame

    phone.get_by_role("button", name="drops").click()
    look_at(phone, "zoomed-on-a-pot")
    for view, ball in (".footage", ".rings circle:not(.cue)"), (".drawing", "[data-ball=yellow-1]"):
        box, potted = phone.locator(view).bounding_box(), phone.locator(f"{view} {ball}").first
        assert (
            np.abs(centre_of(potted) - centre_of(phone.locator(view))) < (box["width"] / 2, box["height"] / 2)
        ).all()
        assert phone.locator(f"{view} .lens").bounding_box()["width"] > 3 * box["width"]
    press(phone, "Zoom")
    assert lens.bounding_box() == pytest.approx(stage.bounding_box())


def test_an_overrule_starts_on_the_foul_in_question_and_an_undone_one_stays_in_view(phone, club):
    for shot, rule in (club.ids[1], "other"), (club.ids[2], "5b"):
        phone.goto(f"{club.url}/replay?shot={shot}")
        press(phone, "Overrule")
        expect(phone.get_by_label("The shot was")).to_have_value(rule)
    press(phone, "Change the call")
    expect(phone.locator("#heading")).to_contain_text("rule 5b")
    send(club.referee, kind="undo")
    phone.reload()
    expect(phone.locator("#decision")).to_contain_text("(undone)")


def test_a_link_opens_its_shot_alone(phone, club):
    phone.goto(f"{club.url}/replay?shot={club.ids[0]}")
    press(phone, "Share a link")
    link = phone.get_by_role("textbox", name="Link").input_value()
    look_at(phone, "link")
    asked = []
    phone.on("request", lambda request: asked.append(request.url))
    phone.goto(link)
    wait_until(lambda: phone.locator("#evidence img").evaluate("picture => picture.naturalWidth"))
    look_at(phone, "shared")
    expect(phone.locator("#decision button")).to_have_text(["Save report", "Save video"])
    assert not phone.get_by_role("link").count()
    assert not [url for url in asked if "/api/" in url]


def test_a_shot_that_is_still_loading_leaves_nothing_of_the_last_to_act_on(phone, club):
    phone.goto(f"{club.url}/replay?shot={club.ids[0]}")
    expect(phone.get_by_role("button", name="Overrule")).to_be_visible()
    with slow_line(phone, f"**/api/replay/{club.ids[1]}") as held:
        press(phone, "Next shot")
        expect(phone.get_by_role("button", name="Overrule")).to_be_hidden()
        wait_until(lambda: phone.wait_for_timeout(10) or held)
    press(phone, "Overrule")
    expect(phone.locator("dialog h2")).to_have_text("Overrule shot 2, by Zoë")
    phone.get_by_label("Note").fill("A sleeve")
    send(club.referee, kind="mute", on=True)
    send(club.referee, kind="dispute", target=club.ids[0])
    press(phone, "Change the call")
    expect(phone.locator("#heading")).to_contain_text("Foul A foul called by the refereeAll")
    assert [call.judged for call in club.referee.session.calls] == [False, True, False]
