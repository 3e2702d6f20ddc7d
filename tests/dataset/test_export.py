import json

import pytest
import yaml
from pycocotools.coco import COCO

from tests.dataset.stores import LABELS, add_frame, files_under, store_of
from vision_ref.dataset.choices import Format
from vision_ref.dataset.classes import Detail
from vision_ref.dataset.corrections import checked
from vision_ref.dataset.exporting import export
from vision_ref.dataset.importing import import_set
from vision_ref.dataset.selection import select
from vision_ref.dataset.store import Store
from vision_ref.domain.errors import InputError
from vision_ref.video.pictures import read_picture, write_picture


@pytest.mark.parametrize("detail", Detail)
@pytest.mark.parametrize("form", [Format.YOLO, Format.COCO])
def test_export_then_import_loses_nothing(tmp_path, form, detail):
    store, other = store_of(tmp_path / "a"), Store(tmp_path / "b")
    add_frame(store, 1, 7, labels=(), reasons=("empty",))
    add_frame(store, 2, 8, held="A ball may be hidden.")
    export(select(store, unchecked=True, detail=detail), form, tmp_path / "out")
    import_set(other, tmp_path / "out", {})
    assert other.samples() == store.samples()
    assert other.sources() == [source.changed(match=None) for source in store.sources()]
    assert all(other.picture(s).read_bytes() == store.picture(s).read_bytes() for s in store.samples())


@pytest.mark.parametrize("form", [Format.YOLO, Format.COCO])
def test_the_standard_files_alone_carry_every_box_and_class(tmp_path, form):
    export(select(store_of(tmp_path / "a")), form, tmp_path / "out")
    (tmp_path / "out" / "vision-ref.json").unlink()
    other = Store(tmp_path / "b")
    import_set(other, tmp_path / "out", {})
    assert [sample.labels for sample in other.samples()] == [tuple(x.changed(by="imported") for x in LABELS)] * 6


def test_pycocotools_reads_the_held_out_match_and_nothing_else(tmp_path):
    store = store_of(tmp_path / "a")
    export(select(store, detail=Detail.KIND), Format.COCO, tmp_path / "out")
    coco = COCO(tmp_path / "out" / "annotations" / "instances_val.json")
    assert {image["file_name"] for image in coco.imgs.values()} == {s.file_name for s in store.samples("match-2")}
    stripes = coco.loadAnns(coco.getAnnIds(catIds=coco.getCatIds(catNms=["stripe"])))
    assert [(a["bbox"], a["attributes"]["by"]) for a in stripes] == [([200, 120.125, 20, 20], "person")] * 3


def test_one_match_exports_and_says_that_nothing_is_held_out(tmp_path, cli):
    store = store_of(tmp_path / "a", matches=1)
    add_frame(store, 1, 9, held="A ball may be hidden.")
    done = cli("dataset", "export", tmp_path / "out", "--format", "yolo", "--data", tmp_path / "a")
    card = (tmp_path / "out" / "README.md").read_text()
    for text in (done.stdout, card):
        assert "no held-out match" in text
        assert "Left out: 1 frame held for checking" in text
    assert "| model-labelled, not checked by a person | 3 |" in card
    described = yaml.safe_load((tmp_path / "out" / "data.yaml").read_text())
    assert len(list((tmp_path / "out" / described["val"]).iterdir())) == 3


def test_a_failed_export_leaves_nothing_and_a_full_folder_is_not_touched(tmp_path):
    store = store_of(tmp_path / "a")
    before = files_under(tmp_path)
    with pytest.raises(InputError, match="not an empty folder"):
        export(select(store), Format.YOLO, tmp_path / "a")
    assert files_under(tmp_path) == before
    store.picture(store.samples()[-1]).unlink()
    with pytest.raises(FileNotFoundError):
        export(select(store), Format.YOLO, tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_correction_made_in_another_tool_lands_on_its_frame(tmp_path):
    store = store_of(tmp_path / "a", 1, 1)
    sample, tool = store.samples()[0], tmp_path / "tool"
    write_picture(tool / "images" / f"0a1b2c3d-{sample.id}.jpg", read_picture(store.picture(sample)))
    document = {
        "images": [{"id": 0, "file_name": f"images/0a1b2c3d-{sample.id}.jpg", "width": 320, "height": 200}],
        "categories": [{"id": 0, "name": "cue"}, {"id": 1, "name": "red"}],
        "annotations": [
            {"image_id": 0, "category_id": 0, "bbox": [40, 50, 20, 20]},
            {"image_id": 0, "category_id": 1, "bbox": [90, 90, 20, 20]},
        ],
    }
    (tool / "result.json").write_text(json.dumps(document))
    assert import_set(store, tool, {}).corrected == 1
    (corrected,) = store.samples()
    assert corrected.labels == (LABELS[0], LABELS[1].changed(name="red", box_px=(90, 90, 20, 20)))


def test_an_old_export_does_not_undo_a_later_correction(tmp_path):
    store = store_of(tmp_path / "a", 1, 1)
    export(select(store), Format.YOLO, tmp_path / "out")
    later = checked(store.samples()[0], LABELS[:1])
    store.save_sample(later)
    assert import_set(store, tmp_path / "out", {}).unchanged == 1
    assert store.samples() == [later]


def test_stats_counts_the_balance_and_draws_a_sheet(tmp_path, cli):
    store_of(tmp_path)
    counts = json.loads(cli("dataset", "stats", "--data", tmp_path, "--json").stdout)
    assert (counts["classes"], counts["authors"]) == ({"cue": 6, "ball-11": 6}, {"model": 6, "person": 6})
    last_strip = read_picture(counts["sheet"])[-50:]
    assert last_strip[25, 125].tolist() == pytest.approx([30, 30, 220], abs=15)
