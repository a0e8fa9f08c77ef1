"""The four networks of the sight, and their files. src/vision/network/ reads those files."""

import math
import struct
from collections.abc import Callable

import torch
from torch import Tensor, nn

MAGIC = b"rensaku network 1\n"
# Activations run from 0 to TOP here, and are whole numbers from 0 to 255 in the program.
TOP = 6.0
# The program's vectors hold this many channels.
OUTPUTS = 16


class Layer(nn.Module):  # type: ignore[misc]
    """A convolution. `mean` gives it the mean of the whole map too; `skip` adds its input."""

    def __init__(
        self,
        inputs: int,
        outputs: int,
        kernel: tuple[int, int] = (3, 3),
        *,
        stride: int = 1,
        dilation: int = 1,
        padded: bool = True,
        mean: bool = False,
        skip: bool = False,
        last: bool = False,
    ) -> None:
        super().__init__()
        self.mean, self.skip, self.last = mean, skip, last
        self.stride, self.dilation = stride, dilation
        self.padding = dilation * (kernel[0] // 2) if padded else 0
        self.shape = outputs, *kernel, inputs * (2 if mean else 1)
        # Muon takes matrices, so each output channel's weights are one row.
        terms = math.prod(self.shape[1:])
        self.weights = nn.Parameter(torch.randn(outputs, terms) / (3 * terms) ** 0.5)
        self.bias = nn.Parameter(torch.zeros(outputs)) if last else None
        self.norm = nn.Identity() if last else nn.BatchNorm2d(outputs)

    def kernel(self) -> Tensor:
        return self.weights.view(self.shape).permute(0, 3, 1, 2)

    def forward(self, maps: Tensor) -> Tensor:
        given = maps
        if self.mean:
            given = torch.cat([maps, maps.mean((2, 3), keepdim=True).expand_as(maps)], 1)
        steps = self.stride, self.padding, self.dilation
        sums = self.norm(nn.functional.conv2d(given, self.kernel(), self.bias, *steps))
        return sums if self.last else nn.functional.relu6(sums + maps if self.skip else sums)

    def to_bytes(self) -> bytes:
        """The shape, 8-bit weights, and a scale and a bias for each output channel."""
        norm, weights = self.norm, self.kernel().detach()
        if self.bias is not None:
            gain, bias = torch.full_like(self.bias, TOP / 255), self.bias
        else:
            gain = norm.weight / (norm.running_var + norm.eps).sqrt()
            bias = (norm.bias - gain * norm.running_mean) * 255 / TOP
        # A sum stays under 2 ** 24, so 32-bit floats add it up exactly in any order.
        step = torch.maximum(
            weights.abs().amax((1, 2, 3)) / 127, weights.abs().sum((1, 2, 3)) / 60_000
        ).clamp(min=1e-12)
        whole = (weights / step[:, None, None, None]).round().to(torch.int8)
        outputs, inputs, height, width = whole.shape
        steps = self.stride, self.dilation, self.padding
        shape = height, width, inputs, outputs, *steps, self.mean, self.skip, self.last
        parts = whole.permute(2, 3, 1, 0), gain * step, bias
        arrays = [part.detach().cpu().contiguous().numpy().tobytes() for part in parts]
        return b"".join([struct.pack("<10H", *shape), *arrays])


def to_bytes(network: nn.Sequential) -> bytes:
    return MAGIC + b"".join(layer.to_bytes() for layer in network)


def head(inputs: int) -> Layer:
    return Layer(inputs, OUTPUTS, (1, 1), last=True)


def trunk(widest: int) -> list[Layer]:
    """Shrinks a picture 16 times."""
    return [
        Layer(4, 16, stride=2),
        Layer(16, 32, stride=2),
        Layer(32, 32, skip=True),
        Layer(32, 48, stride=2),
        Layer(48, 48, skip=True),
        Layer(48, widest, stride=2),
    ]


def encoder() -> list[Layer]:
    """Gives one vector for each window of 24 pixels, with windows 16 pixels apart."""
    return [
        Layer(4, 32, (4, 4), stride=2, padded=False),
        Layer(32, 48, stride=2, padded=False),
        Layer(48, 64, padded=False),
        Layer(64, 96, stride=4, padded=False),
    ]


def proposals() -> nn.Sequential:
    """For every 16th pixel: whether it is in a field, the way to that field's middle, its size."""
    wide = [Layer(80, 80, dilation=dilation, skip=True) for dilation in (1, 2, 4, 2, 1)]
    return nn.Sequential(*trunk(80), *wide, head(80))


def edges() -> nn.Sequential:
    """Sees a rectangle with 2 cells round it. For every 16th pixel: whether the rectangle is a
    field, the way to each of the field's edges, how sure each of those four is, and whether the
    rectangle is right to within half a cell."""
    wide = [Layer(64, 64, dilation=dilation, skip=True) for dilation in (1, 2, 3)]
    whole = Layer(64, 64, (1, 1), mean=True, skip=True)
    return nn.Sequential(*trunk(64), *wide, whole, Layer(64, 64, skip=True), head(64))


def cells() -> nn.Sequential:
    """What each cell of a field holds, given its neighbours and the field as a whole."""
    return nn.Sequential(
        *encoder(),
        Layer(96, 64, (1, 1)),
        Layer(64, 64, (1, 1), mean=True, skip=True),
        Layer(64, 64, skip=True),
        Layer(64, 64, (1, 1), mean=True, skip=True),
        head(64),
    )


def pieces() -> nn.Sequential:
    """The colour of a lone piece, as in NEXT, and how far off its middle and its size are."""
    return nn.Sequential(*encoder(), Layer(96, 96, (1, 1), skip=True), head(96))


NETWORKS: dict[str, Callable[[], nn.Sequential]] = {
    "proposals": proposals,
    "edges": edges,
    "cells": cells,
    "pieces": pieces,
}
