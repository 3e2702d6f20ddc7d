"""The optimisation loop that both networks share."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
import torch
from numpy.random import Generator
from numpy.typing import NDArray

from vision_ref.arrays import Image

_WARM_UP_STEPS = 100
_WEIGHT_DECAY = 0.04


def descend(model: torch.nn.Module, batch_loss: Callable[[], torch.Tensor], steps: int, rate: float) -> Iterator[float]:
    """Trains in place, yielding each step's loss. Muon steps the hidden convolutions and AdamW the rest."""
    model.to(memory_format=torch.channels_last).train()
    weights = [weight for weight in model.parameters() if weight.requires_grad]
    hidden = [weight for weight in weights if weight.ndim == 4 and min(weight.shape[:2]) > 4]
    # Muon takes only matrices, so it is given views of the kernels.
    matrices = [_as_matrix(weight.detach()) for weight in hidden]
    optimisers = [
        torch.optim.Muon(matrices, rate, weight_decay=_WEIGHT_DECAY, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(
            [w for w in weights if all(w is not other for other in hidden)], rate, weight_decay=0, fused=True
        ),
    ]
    for step in range(steps):
        model.zero_grad()
        loss = batch_loss()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(weights, 5.0)
        for matrix, weight in zip(matrices, hidden, strict=True):
            matrix.grad = _as_matrix(weight.grad)
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = rate * min((step + 1) / _WARM_UP_STEPS, 1 - step / steps)
            optimiser.step()
        yield loss.item()
    model.eval()


def _as_matrix(kernels: torch.Tensor) -> torch.Tensor:
    return kernels.permute(0, 2, 3, 1).reshape(len(kernels), -1)


def fast_precision() -> torch.autocast:
    """bfloat16 nearly doubles the speed where the processor has it, and is very slow elsewhere."""
    return torch.autocast("cpu", enabled=torch.cpu._is_avx512_bf16_supported())


def draw_rows(rng: Generator, sources: Sequence[tuple[Sequence[NDArray[np.generic]], int]]) -> list[torch.Tensor]:
    """Draws the given number of rows from each source's parallel arrays, and joins them."""
    drawn = []
    for arrays, count in sources:
        rows = rng.integers(len(arrays[0]), size=count)
        drawn.append([array[rows] for array in arrays])
    return [torch.from_numpy(np.concatenate(parts)) for parts in zip(*drawn, strict=True)]


def as_input(pictures: torch.Tensor | Image) -> torch.Tensor:
    """From bytes with channels last to what a convolution takes."""
    return torch.as_tensor(pictures).permute(0, 3, 1, 2).float().div_(255)
