"""Many games, played side by side by the code in steps.cpp."""

import ctypes
import re
import subprocess
from collections.abc import Callable
from functools import cache
from pathlib import Path

import torch
from torch import Tensor

from network import COLOUR_INPUTS, COLOURS, NUMBERS, OUTPUTS

HERE = Path(__file__).parent
IS_GPU = torch.cuda.is_available()
REAL = torch.float16 if IS_GPU else torch.float32
SIBLINGS = 4
CHILDREN = SIBLINGS * 22
# The typical size of every number that is not a feature.
TYPICAL = 32
# What is counted of each finished game.
FIGURES = ("score", "links", "pairs", "at_100000", "lost", "past_100_pairs", "has_form")


class Batch(ctypes.Structure):
    """See batch.h."""

    _fields_ = [
        *[(name, ctypes.c_int) for name in ("games", "explores", "goal")],
        ("discount", ctypes.c_float),
        ("arrays", ctypes.c_void_p * 9),
    ]


@cache
def compiled(folder: Path) -> ctypes.CDLL:
    library = folder / "steps.so"
    if IS_GPU:
        command = "nvcc -x cu -arch=native --extended-lambda -Xcompiler -fPIC"
    else:
        command = "c++ -march=native -fopenmp -fPIC"
    flags = ["-std=c++17", "-O3", "-shared"]
    subprocess.run([*command.split(), *flags, HERE / "steps.cpp", "-o", library], check=True)
    return ctypes.CDLL(str(library.resolve()))


def scales() -> Tensor:
    """What each number is multiplied by: one over its typical size, in whole 1024ths."""
    source = (HERE / "../../src/planner/eval/features.rs").read_text()
    groups = re.findall(r'FeatureGroup\("\w+", (\d+), ([\d.]+)\)', source)
    features = [float(size) for count, size in groups for _ in range(int(count))]
    sizes = features + [TYPICAL] * (NUMBERS - len(features))
    return (1024 / torch.tensor(sizes)).round() / 1024


def address(array: Tensor) -> ctypes.c_void_p:
    return ctypes.c_void_p(array.data_ptr())


class Games:
    def __init__(self, folder: Path, count: int, seed: int, goal: int | None) -> None:
        """With a goal of solo.h, the games measure the network. With None, they teach it."""
        self.library, self.scales = compiled(folder), scales()
        sizes = (ctypes.c_int64 * 3)()
        self.library.sizes(sizes)
        self.described = torch.zeros(count * CHILDREN, sizes[2], dtype=torch.uint8)
        self.outputs = torch.zeros(count * CHILDREN, OUTPUTS)
        self.samples = torch.zeros(count * SIBLINGS, sizes[2], dtype=torch.uint8)
        self.targets, self.weights = torch.zeros(2, count, SIBLINGS)
        self.taught = torch.zeros(count, dtype=torch.int64)
        self.sums = torch.zeros(count, 16)
        self.arrays = [
            torch.zeros(count, sizes[0], dtype=torch.uint8),
            torch.zeros(count * CHILDREN, sizes[1], dtype=torch.uint8),
            *(self.described, self.outputs, self.samples, self.targets, self.weights),
            *(self.taught, self.sums),
        ]
        addresses = tuple(map(address, self.arrays))
        self.batch = ctypes.pointer(Batch(count, goal is None, goal or 0, 1.0, addresses))
        self.library.start(self.batch, ctypes.c_uint64(seed))

    def inputs(self, described: Tensor) -> tuple[Tensor, Tensor]:
        numbers = torch.empty(len(described), NUMBERS, dtype=REAL)
        colours = torch.empty(len(described), COLOURS, COLOUR_INPUTS, dtype=REAL)
        arrays = map(address, (self.scales, numbers, colours))
        self.library.spread(address(described), ctypes.c_int64(len(described)), *arrays)
        return numbers, colours

    @torch.no_grad()  # type: ignore[untyped-decorator]
    def step(self, network: Callable[[Tensor, Tensor], Tensor], discount: float) -> None:
        """Plays one pair in each game, and renews the samples."""
        self.batch.contents.discount = discount
        self.library.expand(self.batch)
        self.outputs.copy_(network(*self.inputs(self.described)))
        self.library.advance(self.batch)

    def figures(self) -> str:
        """The means over the games that have finished since the last call."""
        count, *sums = self.sums.double().sum(0).tolist()
        self.sums.zero_()
        means = zip(FIGURES, (it / max(count, 1) for it in sums), strict=False)
        return ", ".join(f"{name} {mean:.{0 if mean > 999 else 3}f}" for name, mean in means)
