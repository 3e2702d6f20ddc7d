"""What the command line offers. Standard library only, to keep `--help` quick."""

from enum import StrEnum


class Format(StrEnum):
    YOLO = "yolo"
    COCO = "coco"
    MOT = "mot"
    JSONL = "jsonl"

    @property
    def of_shots(self) -> bool:
        return self in (Format.MOT, Format.JSONL)


class SplitBy(StrEnum):
    MATCH = "match"
    TABLE = "table"
