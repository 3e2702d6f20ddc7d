"""Training the detector: an ultralytics model, fed from crops in memory.

ultralytics' own trainer spends most of a CPU on loading and augmenting, and its overlap loss cannot be told that a
box is loose or a place is to be ignored, so the loop and the loss are ours. The checkpoint is an ordinary one.
"""

import copy
import io
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from torch.nn import functional

from vision_ref.atomic import write_atomically
from vision_ref.detect.training.crops import CROP_PX, Crops
from vision_ref.detect.training.descent import as_input, descend, draw_rows, fast_precision
from vision_ref.detect.training.offline import load_ultralytics
from vision_ref.detect.training.samples import Trust
from vision_ref.domain.errors import InputError

_STRIDE_PX = 8
_CELLS = CROP_PX // _STRIDE_PX
_BATCH = 32
# Every point is within 5.7 px of a cell's centre. Out to the second distance, a cell may answer either way.
_OWN_PX, _NEAR_PX = 5.7, 8.5
_BOX_GAIN = 0.8


def load_detector(source: Path) -> torch.nn.Module:
    """Fresh from a .yaml, or trained from a .pt."""
    model = load_ultralytics().YOLO(source, task="detect").model.float().requires_grad_()
    if model.stride.tolist() != [_STRIDE_PX] or (model.model[-1].nc, model.model[-1].reg_max) != (1, 1):
        raise InputError(
            f"{source} is not of the shipped detector's design: train it with ultralytics' own `yolo train`."
        )
    model.names = {0: "ball"}
    return model


def save_detector(model: torch.nn.Module, weights: Path) -> None:
    saved, file = copy.deepcopy(model).to(memory_format=torch.contiguous_format).eval(), io.BytesIO()
    saved.zero_grad()
    saved.args, saved.pt_path, saved.yaml["yaml_file"] = {}, None, "detector.yaml"
    arguments = {"task": "detect", "imgsz": CROP_PX}
    torch.save({"model": saved, "train_args": arguments, "version": load_ultralytics().__version__}, file)
    write_atomically(weights, file.getvalue())


def fit_detector(
    model: torch.nn.Module, mix: Sequence[tuple[Crops, float]], steps: int, rate: float, seed: int = 0
) -> Iterator[float]:
    """Trains in place as it is iterated, yielding each step's loss. Each source has a share of every batch."""
    rng = np.random.default_rng(seed)
    shares = np.cumsum([0, *(share for _, share in mix)])
    counts = np.diff(np.rint(shares / shares[-1] * _BATCH)).astype(int)
    sources = [((crops.pictures, crops.marks), count) for (crops, _), count in zip(mix, counts, strict=True)]

    def batch_loss() -> torch.Tensor:
        pictures, marks = _turned(rng, *draw_rows(rng, sources))
        with fast_precision():
            output = model(as_input(_mosaics(pictures)))
        return _loss(_by_crop(output["scores"].float()), _by_crop(output["boxes"].float()), marks)

    return descend(model, batch_loss, steps, rate)


def _turned(rng: Generator, pictures: torch.Tensor, marks: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    """Shuffled, mirrored and put into RGB; now and then into another order, so that no colour is special."""
    order = rng.permutation(len(pictures))
    pictures, marks = pictures[order], marks[order]
    for axis in (0, 1):
        if rng.random() < 0.5:
            pictures, marks[..., axis] = pictures.flip(2 - axis), CROP_PX - 1 - marks[..., axis]
    if rng.random() < 0.5:
        pictures, marks = pictures.transpose(1, 2), marks[..., [1, 0, 2, 3]]
    channels = rng.permutation(3).tolist() if rng.random() < 0.2 else [2, 1, 0]
    return torch.stack([pictures[..., channel] for channel in channels], -1), marks


def _mosaics(pictures: torch.Tensor) -> torch.Tensor:
    """Two by two, because the tracker too shows the network crops side by side."""
    return pictures.reshape(-1, 2, 2, CROP_PX, CROP_PX, 3).transpose(2, 3).reshape(-1, 2 * CROP_PX, 2 * CROP_PX, 3)


def _by_crop(output: torch.Tensor) -> torch.Tensor:
    """From mosaics x channels x cells to crops x cells x channels."""
    channels = output.shape[1]
    return output.reshape(-1, channels, 2, _CELLS, 2, _CELLS).permute(0, 2, 4, 3, 5, 1).reshape(-1, _CELLS**2, channels)


def _loss(logits: torch.Tensor, sides: torch.Tensor, marks: torch.Tensor) -> torch.Tensor:
    """`sides` are each cell's distances to its box's left, top, right and bottom, in strides."""
    along = (torch.arange(_CELLS) + 0.5) * _STRIDE_PX - 0.5
    cells = torch.cartesian_prod(along, along).flip(1)
    distances = torch.cdist(cells.expand(len(marks), -1, -1), marks[..., :2])
    to_ball, nearest = distances.masked_fill(marks[:, None, :, 3] < Trust.LOOSE, torch.inf).min(2)
    ball = marks.gather(1, nearest[..., None].expand(-1, -1, 4))
    ignored = (marks[:, None, :, 3] == Trust.IGNORE) & (distances < (0.6 * marks[:, None, :, 2]).clamp(min=_NEAR_PX))
    own, near = to_ball < _OWN_PX, to_ball < _NEAR_PX
    counted = own | ~(near | ignored.any(2))
    presence = functional.binary_cross_entropy_with_logits(
        logits[..., 0], own.float(), counted.float(), reduction="sum"
    )
    centres = cells + (sides[..., 2:] - sides[..., :2]) * _STRIDE_PX / 2
    size_error = ((sides[..., 2:] + sides[..., :2]) * _STRIDE_PX - ball[..., 2:3]).abs().mean(2)
    # Near its root the loss is steep, so that faint streaks do not drown the last tenth of a pixel on sharp balls.
    centre_error = torch.log1p(torch.linalg.vector_norm(centres - ball[..., :2], dim=2) * 2)
    placing = ((centre_error + 0.2 * size_error) * (own + 0.25 * (near & ~own)))[ball[..., 3] == Trust.EXACT].sum()
    return (presence + _BOX_GAIN * placing) / len(marks) / 8
