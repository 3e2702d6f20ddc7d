import itertools

import pytest

from vision_ref.background import made_ahead


@pytest.mark.parametrize("length", [0, 3, 4, 9])
def test_items_made_ahead_come_whole_and_in_order(length):
    with made_ahead("test", range(length), 4) as items:
        assert list(items) == list(range(length))


def test_an_endless_source_is_read_only_a_little_ahead():
    source = itertools.count()
    with made_ahead("test", source, 4) as items:
        assert next(items) == 0
    assert next(source) == 8


def test_the_sources_error_reaches_the_reader():
    with pytest.raises(ZeroDivisionError), made_ahead("test", (1 / n for n in range(5, -1, -1)), 2) as items:
        list(items)
