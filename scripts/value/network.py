"""The value network, and its file. src/planner/value/network.rs runs the same layers."""

from itertools import combinations_with_replacement
from pathlib import Path

import torch
from torch import Tensor, nn

NUMBERS = 144
COLOURS = 4
COLOUR_INPUTS = 320
COLOUR_UNITS = 256
TRUNK = (512, 384, 128)
PAIR_UNITS = 32
OUTPUTS = 16
# 1 in a stored weight.
ONE = 4096
LARGEST_WEIGHT = 7.9


def activated(layer: nn.Linear, inputs: Tensor) -> Tensor:
    if torch.is_grad_enabled():
        return torch.relu(layer(inputs))
    # This is the same, in one pass over the memory.
    return torch._addmm_activation(layer.bias, inputs, layer.weight.t())


def pair_sums() -> nn.Linear:
    """For each pair, it adds up the units of its two colours and those of the board."""
    pairs = sorted(
        combinations_with_replacement(range(COLOURS), 2),
        key=lambda pair: (pair[0] != pair[1], pair[1], pair[0]),
    )
    counts = torch.tensor([[*map(pair.count, range(COLOURS)), 1.0] for pair in pairs])
    layer = nn.Linear((COLOURS + 1) * PAIR_UNITS, len(pairs) * PAIR_UNITS).requires_grad_(False)
    layer.weight.copy_(torch.kron(counts, torch.eye(PAIR_UNITS)))
    layer.bias.zero_()
    return layer


class ValueNetwork(nn.Module):  # type: ignore[misc]
    """The same units look at each colour in turn, so it doesn't matter which colour is which."""

    def __init__(self) -> None:
        super().__init__()
        self.colour = nn.Linear(COLOUR_INPUTS, COLOUR_UNITS)
        sizes = (COLOUR_UNITS + NUMBERS, *TRUNK)
        self.trunk = nn.ModuleList(map(nn.Linear, sizes, TRUNK))
        self.colour_to_pair = nn.Linear(COLOUR_UNITS, PAIR_UNITS)
        # Of the second half of its outputs, only the first is used. It is added for every pair.
        self.board_to_pair = nn.Linear(TRUNK[-1], 2 * PAIR_UNITS)
        self.pair_sums = pair_sums()
        # The last weights, for a pair of one colour and for one of two.
        self.last = nn.Parameter(torch.zeros(2 * PAIR_UNITS))

    def forward(self, numbers: Tensor, colours: Tensor) -> Tensor:
        each = activated(self.colour, colours.flatten(0, 1))
        hidden = torch.cat([each.unflatten(0, (-1, COLOURS)).sum(1, dtype=each.dtype), numbers], 1)
        for layer in self.trunk:
            hidden = activated(layer, hidden)
        board = self.board_to_pair(hidden)
        by_colour = self.colour_to_pair(each).view(len(board), -1)
        pairs = activated(self.pair_sums, torch.cat([by_colour, board[:, :PAIR_UNITS]], 1))
        double, mixed = self.last.view(2, 1, -1)
        last = torch.block_diag(*[double] * COLOURS, *[mixed] * 6)
        outputs = pairs @ nn.functional.pad(last.t(), (0, OUTPUTS - len(last)))
        return outputs.float() + board[:, PAIR_UNITS, None]

    def stored(self) -> list[Tensor]:
        """Each layer has a row for each input, and then its biases."""
        layers = [self.colour, *self.trunk, self.colour_to_pair, self.board_to_pair]
        return [part for layer in layers for part in (layer.weight.t(), layer.bias)] + [self.last]

    @torch.no_grad()  # type: ignore[untyped-decorator]
    def save(self, path: Path) -> None:
        weights = torch.cat([part.flatten() for part in self.stored()])
        fixed = (weights.clamp(-LARGEST_WEIGHT, LARGEST_WEIGHT) * ONE).round()
        path.write_bytes(fixed.to(torch.int16).cpu().numpy().tobytes())

    @torch.no_grad()  # type: ignore[untyped-decorator]
    def load(self, path: Path) -> None:
        weights = torch.frombuffer(bytearray(path.read_bytes()), dtype=torch.int16) / ONE
        parts = self.stored()
        for part, values in zip(parts, weights.split([it.numel() for it in parts]), strict=True):
            part.copy_(values.view(part.shape))
