import json

import pytest

from tests.dataset.stores import add_frame, add_match, files_under, store_of
from vision_ref.dataset.adopted import adopt, adopted_model, models_folder, revert
from vision_ref.dataset.choices import SplitBy
from vision_ref.dataset.selection import select
from vision_ref.dataset.store import Store, delete_match_frames
from vision_ref.domain.errors import InputError


def test_deleting_a_match_leaves_no_trace_of_it_and_keeps_the_rest(tmp_path):
    store = store_of(tmp_path)
    kept = files_under(store.folder / "sources" / "match-2")
    store.sheet.write_bytes(b"thumbnails")
    assert delete_match_frames(tmp_path, 1) == 3
    assert files_under(tmp_path) == kept
    assert delete_match_frames(tmp_path, 1) == delete_match_frames(tmp_path / "nothing", 2) == 0


@pytest.mark.parametrize(
    ("change", "message"),
    [({"format": 2}, "newer vision-ref"), ({"size_px": [10, 10]}, "damaged"), ({"id": "../x"}, "damaged")],
)
def test_a_newer_or_damaged_record_is_refused_by_name(tmp_path, change, message):
    store = store_of(tmp_path, 1, 1)
    record = store.picture(store.samples()[0]).with_suffix(".json")
    record.write_text(json.dumps(json.loads(record.read_text()) | change))
    with pytest.raises(InputError, match=f"{record.name}.*{message}"):
        store.samples()


def test_a_held_out_match_stays_held_out_as_more_arrive(tmp_path):
    assert select(store_of(tmp_path / "a", 1, 1)).held_out == set()
    assert select(store_of(tmp_path / "b", 2, 1)).held_out == {"match-2"}
    assert select(store_of(tmp_path / "c", 8, 1)).held_out == {"match-2", "match-7"}


def test_a_split_by_table_keeps_each_table_whole(tmp_path):
    store = Store(tmp_path)
    for match, table in enumerate(["bar", "bar", "hall", "bar", "hall"], 1):
        add_match(store, match, table)
        add_frame(store, match, 0)
    assert select(store, by=SplitBy.TABLE).held_out == {"match-3", "match-5"}
    assert select(store, by=SplitBy.TABLE, hold_out=["MATCH 1"]).held_out == {"match-1", "match-2", "match-4"}
    with pytest.raises(InputError, match="holds out everything"):
        select(store, by=SplitBy.TABLE, hold_out=["match-1", "match-3"])
    with pytest.raises(InputError, match="No source is called"):
        select(store, hold_out=["match-9"])


def test_going_back_undoes_one_adoption_at_a_time(tmp_path):
    first, second = (models_folder(tmp_path) / name for name in ("first.onnx", "second.onnx"))
    for model in (first, second):
        adopt(tmp_path, model)
        model.touch()
    assert adopted_model(tmp_path) == second
    second.unlink()
    with pytest.raises(InputError, match="--revert"):
        adopted_model(tmp_path)
    assert revert(tmp_path) == adopted_model(tmp_path) == first
    assert revert(tmp_path) is adopted_model(tmp_path) is None
    with pytest.raises(InputError, match="nothing to go back to"):
        revert(tmp_path)
