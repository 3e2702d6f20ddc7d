"""Frozen dataclasses as JSON-ready values, and back, by their type hints."""

import dataclasses
import types
import typing
from enum import Enum
from functools import cache
from typing import Any

from vision_ref.domain.documents import read_shot, shot_document
from vision_ref.domain.shots import Shot

_TAG = "type"


def encode(value: Any, hint: Any) -> Any:
    """Fields that hold their default are left out; a member of a union of classes is tagged with its name."""
    members = _members(hint)
    if value is None or isinstance(value, Enum):
        return value and value.value
    if len(members) > 1:
        return {_TAG: type(value).__name__} | dict(encode(value, type(value)))
    if isinstance(value, Shot):
        return shot_document(value)
    if isinstance(value, tuple):
        return [encode(item, item_hint) for item, item_hint in zip(value, _item_hints(members[0], value), strict=True)]
    if not dataclasses.is_dataclass(value):
        return value
    hints = _hints(members[0])
    fields = [field for field in dataclasses.fields(value) if getattr(value, field.name) != field.default]
    return {field.name: encode(getattr(value, field.name), hints[field.name]) for field in fields}


def decode(value: Any, hint: Any) -> Any:
    if value is None:
        return None
    members = _members(hint)
    kind = {member.__name__: member for member in members}[value[_TAG]] if len(members) > 1 else members[0]
    if kind is Shot:
        return read_shot(value)
    if typing.get_origin(kind) is tuple:
        return tuple(decode(item, item_hint) for item, item_hint in zip(value, _item_hints(kind, value), strict=True))
    if isinstance(kind, type) and dataclasses.is_dataclass(kind):
        hints = _hints(kind)
        return kind(**{name: decode(item, hints[name]) for name, item in value.items() if name != _TAG})
    return kind(value) if issubclass(kind, Enum) else value


def _members(hint: Any) -> list[Any]:
    is_union = typing.get_origin(hint) in (typing.Union, types.UnionType)
    return [member for member in typing.get_args(hint) if member is not type(None)] if is_union else [hint]


def _item_hints(hint: Any, items: Any) -> tuple[Any, ...]:
    arguments = typing.get_args(hint)
    return arguments[:1] * len(items) if arguments[-1] is Ellipsis else arguments


@cache
def _hints(kind: Any) -> dict[str, Any]:
    return typing.get_type_hints(kind)
