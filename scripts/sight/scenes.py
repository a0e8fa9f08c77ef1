"""Reads labelled scenes from `rensaku draw-scenes`, and varies their tone and their cropping."""

import queue
import subprocess
import threading
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from networks import TOP

# These match src/calibrate/scenes/.
WIDTH, HEIGHT = 512, 384
LABELS, NUMBERS = 2, 97
FIELD, DECOY = 1, 2
LABEL_BYTES = 4 * LABELS * NUMBERS
SCENE_BYTES = LABEL_BYTES + 3 * WIDTH * HEIGHT
# Scenes are read from one process this many at a time.
GROUP = 16
# Each scene is trained on about this many times, in a new tone and crop each time.
USES = 6


def uniform(low: float, high: float, *shape: int) -> Tensor:
    return low + (high - low) * torch.rand(*shape)


def sometimes(share: float, values: Tensor, usual: float) -> Tensor:
    """Each row of `values` with this probability, and otherwise `usual`."""
    chosen = torch.rand(len(values), *[1] * (values.dim() - 1)) < share
    return torch.where(chosen, values, usual)


@dataclass
class Batch:
    """Pictures, and for each of their two labels what follows. A rectangle is x, y, w, h."""

    # Red, green, blue, and a fourth channel that is 0 beyond the picture's edge.
    pictures: Tensor
    kinds: Tensor
    rects: Tensor
    # The label is a field, and none of it is cut off.
    whole: Tensor
    codes: Tensor
    next_rects: Tensor
    # A piece's code, or 0 for no piece.
    next_codes: Tensor
    # The left, top, right and bottom of what is left of each picture.
    shown: Tensor

    def first(self, share: float) -> "Batch":
        """This share of the scenes."""
        count = max(1, int(share * len(self.pictures)))
        return Batch(*(part[:count] for part in vars(self).values()))

    def crops(self, rects: Tensor, size: tuple[int, int]) -> Tensor:
        """Each picture's rectangles at this width and height."""
        width, height = size
        xs, ys = ((torch.arange(side) + 0.5) / side for side in size)
        x, y, w, h = (part[..., None, None] for part in rects.unbind(-1))
        points = (x + w * xs) * (2 / WIDTH) - 1, (y + h * ys[:, None]) * (2 / HEIGHT) - 1
        grid = torch.stack(torch.broadcast_tensors(*points), -1).flatten(1, 2)
        sampled = nn.functional.grid_sample(self.pictures, grid, align_corners=False)
        return sampled.permute(0, 2, 3, 1).reshape(-1, height, width, 4).contiguous().movedim(3, 1)


class Pool:
    """The latest scenes. Their order depends on the seed alone, not on the number of processes."""

    def __init__(self, program: str, seed: int, size: int, processes: int) -> None:
        self.scenes = torch.empty(size, SCENE_BYTES, dtype=torch.uint8)
        self.groups_read = self.used = 0
        self.queues: list[queue.Queue[bytes]] = [queue.Queue(4) for _ in range(processes)]
        for index, groups in enumerate(self.queues):
            command = [program, "draw-scenes", *map(str, (seed, GROUP, index, processes))]
            threading.Thread(target=read_groups, args=(command, groups), daemon=True).start()

    def renew(self) -> None:
        """Replaces the oldest group of scenes."""
        group = self.queues[self.groups_read % len(self.queues)].get()
        if len(group) < GROUP * SCENE_BYTES:
            raise SystemExit("`rensaku draw-scenes` has stopped")
        first = self.groups_read * GROUP % len(self.scenes)
        scenes = torch.frombuffer(bytearray(group), dtype=torch.uint8).view(GROUP, -1)
        self.scenes[first : first + GROUP] = scenes
        self.groups_read += 1

    def batch(self, count: int) -> Batch:
        self.used += count
        while self.groups_read * GROUP * USES < self.used:
            self.renew()
        filled = min(self.groups_read * GROUP, len(self.scenes))
        scenes = self.scenes[torch.randint(filled, (count,))]
        labels = scenes[:, :LABEL_BYTES].contiguous().view(torch.float32).view(count, LABELS, -1)
        pixels = scenes[:, LABEL_BYTES:].view(count, HEIGHT, WIDTH, 3).permute(0, 3, 1, 2)
        labels = visible_first(labels)
        kinds, rects, codes = labels[..., 0], labels[..., 1:5], labels[..., 5:77].long()
        halves = labels[..., 77:].reshape(count, -1, 5)
        shown = random_crop(rects[:, 0])
        xs, ys = torch.arange(WIDTH) + 0.5, torch.arange(HEIGHT)[:, None] + 0.5
        left, top, right, bottom = (edge[:, None, None, None] for edge in shown.unbind(-1))
        pictures = torch.full((count, 4, HEIGHT, WIDTH), 255.0)
        pictures[:, :3] = pixels
        gain, lift = random_tone(count)
        pictures.mul_(gain).add_(lift).clamp_(max=TOP)
        pictures.mul_(((xs > left) & (xs < right)).float()).mul_(
            ((ys > top) & (ys < bottom)).float()
        )
        whole = (kinds == FIELD) & is_within(rects, shown, rects[..., 2:3] / 40)
        next_rects, next_codes = halves[..., :4], halves[..., 4].long()
        return Batch(pictures, kinds, rects, whole, codes, next_rects, next_codes, shown)


def read_groups(command: list[str], groups: "queue.Queue[bytes]") -> None:
    with subprocess.Popen(command, stdout=subprocess.PIPE, pipesize=1 << 20) as process:
        assert process.stdout
        while group := process.stdout.read(GROUP * SCENE_BYTES):
            groups.put(group)
    groups.put(b"")


def is_within(rects: Tensor, shown: Tensor, slack: Tensor) -> Tensor:
    starts, ends = rects[..., :2], rects[..., :2] + rects[..., 2:]
    return ((starts + slack >= shown[:, None, :2]) & (ends - slack <= shown[:, None, 2:])).all(-1)


def visible_first(labels: Tensor) -> Tensor:
    """Puts first, in each scene, a random one of the labels that lie within the picture."""
    picture = torch.tensor([[0, 0, WIDTH, HEIGHT]])
    is_visible = is_within(labels[..., 1:5], picture, torch.ones(1)) & (labels[..., 0] > 0)
    merit = is_visible + torch.rand(is_visible.shape)
    return torch.where((merit[:, 0] > merit[:, 1])[:, None, None], labels, labels.flip(1))


def random_crop(rects: Tensor) -> Tensor:
    """Edges that keep these rectangles, often with little or nothing round them."""
    count, cell = len(rects), rects[:, 3:] / 12
    margins = sometimes(
        0.8, torch.rand(count, 4) ** 2 * sometimes(0.5, torch.ones(count, 1), 12), 0
    )
    margins = sometimes(0.3, margins * cell, WIDTH)
    starts = rects[:, :2] - margins[:, :2]
    ends = rects[:, :2] + rects[:, 2:] + margins[:, 2:]
    limits = torch.tensor([WIDTH, HEIGHT])
    return torch.cat([starts.clamp(min=0), torch.minimum(ends, limits)], 1).round()


def random_tone(count: int) -> tuple[Tensor, Tensor]:
    """For each channel, the gain and the lift that dim, tint or wash out levels of 0 to 255."""
    gain = sometimes(0.4, uniform(0.5, 1.15, count, 1), 1) * uniform(0.95, 1.05, count, 4)
    lift = sometimes(0.15, uniform(0, 0.35, count, 1), 0)
    gain[:, 3] = 1
    return (gain * (1 - lift) * TOP / 255)[..., None, None], (lift * TOP)[..., None, None]
