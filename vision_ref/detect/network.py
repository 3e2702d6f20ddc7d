"""The YOLO that finds balls, run through onnxruntime."""

import math
import re
from itertools import product
from pathlib import Path

import cv2
import numpy as np

from vision_ref.arrays import Floats, Image
from vision_ref.detect.runtime import open_session
from vision_ref.detect.training.export import cached_export
from vision_ref.domain.errors import InputError
from vision_ref.shipped import MODELS

# The size of ball that the network knows best; it was trained on 10 to 27 px.
BALL_PX = 16
SHIPPED_DETECTOR = MODELS / "detector.onnx"
# Low enough to pass on a faint streak; callers that want certainty ask for more.
LEAST_SCORE = 0.2
# Boxes whose centres are within this share of a diameter are one ball.
_SAME_BALL = 0.45
# What ultralytics pads its pictures with.
_PADDING = (114, 114, 114)
_NOT_BALLS = re.compile(r"table|pocket|hole|rack|stick|person|hand|chalk|dot|diamond|rail|cushion")


class Network:
    """Takes the shipped model, or any ultralytics detector of balls."""

    def __init__(self, model: Path | None = None, threads: int = 1) -> None:
        self.path = model or SHIPPED_DETECTOR
        self._session = open_session(_as_onnx(self.path), threads)
        given, notes = self._session.get_inputs()[0], self._session.get_modelmeta().custom_metadata_map
        if len(given.shape) != 4 or given.shape[1] != 3 or notes.get("task") != "detect":
            raise InputError(f"{self.path} is not a detector exported by ultralytics: export one with format=onnx.")
        self._input = given.name
        self._batch = given.shape[0] if isinstance(given.shape[0], int) else 1
        self._half = given.type == "tensor(float16)"
        self._fixed_px = tuple(given.shape[2:]) if all(isinstance(side, int) for side in given.shape[2:]) else None
        self._stride_px = int(notes.get("stride", 32))
        self._listed = notes.get("end2end") == "True" or "'nms': True" in notes.get("args", "")
        self._ball_classes = _ball_classes(notes.get("names", ""))

    def locate(self, picture: Image, least_score: float = LEAST_SCORE) -> Floats:
        """Rows of u, v, diameter and score, best first, for a picture scaled so that a ball is about `BALL_PX`."""
        if self._fixed_px is None:
            padded_px = [-(-side // self._stride_px) * self._stride_px for side in picture.shape[:2]]
            return merge_boxes(self._boxes(_padded(picture, *padded_px), least_score))
        (rows, columns), tiles = self._fixed_px, []
        for (top, high, low), (left, first, last) in product(*map(_tiles, picture.shape[:2], self._fixed_px)):
            tile = _padded(picture[top : top + rows, left : left + columns], rows, columns)
            boxes = self._boxes(tile, least_score) + np.array([left, top, 0, 0])
            tiles.append(boxes[((boxes[:, :2] > (first, high)) & (boxes[:, :2] < (last, low))).all(1)])
        return merge_boxes(np.concatenate(tiles))

    def _boxes(self, picture: Image, least_score: float) -> Floats:
        blob = cv2.dnn.blobFromImages([picture] * self._batch, 1 / 255, swapRB=True)
        output = self._session.run(None, {self._input: blob.astype(np.float16) if self._half else blob})[0][0]
        if self._listed:
            rows = output[(output[:, 4] >= least_score) & np.isin(output[:, 5], self._ball_classes)].astype(float)
            centres, sizes, scores = (rows[:, :2] + rows[:, 2:4]) / 2, rows[:, 2:4] - rows[:, :2], rows[:, 4]
        else:
            scores = output[4:][self._ball_classes].max(0)
            kept = np.flatnonzero(scores >= least_score)
            centres, sizes, scores = output[:2, kept].T.astype(float), output[2:4, kept].T, scores[kept]
        # YOLO measures from the first pixel's corner.
        return np.column_stack([centres - 0.5, sizes.sum(1) / 2, scores])


def merge_boxes(boxes: Floats) -> Floats:
    """Averages the boxes of each ball, which places it better than the best one alone."""
    groups: list[list[list[float]]] = []
    for box in sorted(boxes.tolist(), key=lambda box: -box[3]):
        for group in groups:
            u_px, v_px, diameter_px, _ = group[0]
            if math.hypot(box[0] - u_px, box[1] - v_px) < _SAME_BALL * diameter_px:
                group.append(box)
                break
        else:
            groups.append([box])
    return np.array([_weighted_mean(group) for group in groups]).reshape(-1, 4)


def _weighted_mean(group: list[list[float]]) -> list[float]:
    weights = [box[3] ** 2 for box in group]
    sums = (sum(box[axis] * weight for box, weight in zip(group, weights, strict=True)) for axis in range(3))
    return [*(total / sum(weights) for total in sums), group[0][3]]


def _ball_classes(names: str) -> list[int]:
    """All but the table and its furniture, which public pool data sets often label too."""
    classes = {int(index): name.lower() for index, name in re.findall(r"(\d+): ['\"](.*?)['\"]", names)}
    balls = [index for index, name in classes.items() if not _NOT_BALLS.search(name)]
    return balls or list(classes) or [0]


def _padded(picture: Image, rows: int, columns: int) -> Image:
    below, beside = rows - picture.shape[0], columns - picture.shape[1]
    if below == beside == 0:
        return picture
    return np.asarray(cv2.copyMakeBorder(picture, 0, below, 0, beside, cv2.BORDER_CONSTANT, value=_PADDING), np.uint8)


def _tiles(length_px: int, tile_px: int) -> list[tuple[int, float, float]]:
    """Where each overlapping tile starts, and the span in which the balls that it finds are not cut by its edges."""
    overlap_px = min(2 * BALL_PX, tile_px // 2)
    starts, rim_px = range(0, max(length_px - overlap_px, 1), tile_px - overlap_px), overlap_px * 0.4
    return [
        (start, start + rim_px if start else -math.inf, start + tile_px - rim_px if start != starts[-1] else math.inf)
        for start in starts
    ]


def _as_onnx(model: Path) -> Path:
    if not model.is_file():
        raise InputError(f"There is no model at {model}: give an .onnx file or an ultralytics .pt.")
    if model.suffix.lower() != ".pt":
        return model
    return cached_export(model)
