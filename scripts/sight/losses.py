"""What each network is asked about a batch of scenes, and how wrong its answers are."""

from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, interpolate

from scenes import FIELD, Batch, is_within, sometimes, uniform

# A loss, and a figure that people can read.
Result = tuple[Tensor, Tensor]
# A point has a vote on an edge within this many cells of it, as in src/vision/find/rectangles.rs.
VOTING_REACH = 3.5


def mean_where(values: Tensor, mask: Tensor) -> Tensor:
    return torch.where(mask, values, 0).sum() / mask.sum().clamp(min=1)


def grown(rects: Tensor, across: float, down: float) -> Tensor:
    """Each rectangle with this share of its width and height added on every side."""
    margins = rects[..., 2:] * torch.tensor([across, down])
    return torch.cat([rects[..., :2] - margins, rects[..., 2:] + 2 * margins], -1)


def jitter(most: Tensor) -> Tensor:
    """Errors for the four edges of a rectangle, of up to `most` cells."""
    shift = uniform(-1, 1, *most.shape[:-1], 2).tile(2)
    return most * (shift + uniform(-1, 1, *shift.shape)) / 2


def moved(rects: Tensor, errors: Tensor) -> tuple[Tensor, Tensor]:
    """Fields whose edges are off by these many cells, and the way back in their new cells."""
    grid = torch.tensor([6, 12])
    true = torch.cat([rects[..., :2], rects[..., :2] + rects[..., 2:]], -1)
    wrong = true + errors * (rects[..., 2:] / grid).tile(2)
    size = (wrong[..., 2:] - wrong[..., :2]).clamp(min=1)
    return torch.cat([wrong[..., :2], size], -1), (true - wrong) / (size / grid).tile(2)


def proposals(network: nn.Module, batch: Batch) -> Result:
    """The figure is the mean error of a field's middle and size, as a share of its size."""
    batch = batch.first(1 / 4)
    answers = network(interpolate(batch.pictures, scale_factor=0.75, mode="bilinear"))
    answers, rects = answers.float()[:, None], batch.rects.clamp(min=1) * 0.75
    x, y, w, h = (part[..., None, None] for part in rects.unbind(-1))
    across = (x + w / 2 - 16 * torch.arange(answers.shape[-1])) / w
    down = (y + h / 2 - 16 * torch.arange(answers.shape[-2])[:, None]) / h
    central = (across.abs() < (9 / w).clamp(min=0.3)) & (down.abs() < 0.3)
    central &= batch.whole[:, :, None, None]
    near = (across.abs() < 0.55) & (down.abs() < 0.5) & (batch.kinds[:, :, None, None] == FIELD)
    wanted = central.any(1)
    misses = binary_cross_entropy_with_logits(answers[:, 0, 0], wanted.float(), reduction="none")
    targets = torch.broadcast_tensors(across, down, (w / 64).log(), (h / 128).log())
    errors = (answers[:, :, 1:5] - torch.stack(targets, 2)).abs().mean(2)
    # A small field has few points, and counts as much as a large one.
    weights = central / central.sum((2, 3), keepdim=True).clamp(min=1)
    fields = weights.sum().clamp(min=1)
    error = (errors * weights).sum() / fields
    found = (misses[:, None] * weights).sum() / fields
    return found + 6 * mean_where(misses, ~near.any(1) & ~wanted) + 8 * error, error


def elsewhere(rects: Tensor) -> tuple[Tensor, Tensor]:
    """A rectangle anywhere near each first label, and whether it is clear of both labels."""
    count, first = len(rects), rects[:, :1]
    size = (
        first[..., 2:] * (uniform(-0.9, 0.3, count, 1, 1) + uniform(-0.2, 0.2, count, 1, 2)).exp()
    )
    # Most of what looks like a field lies between the two players.
    toward = (rects[:, 1:, :1] - first[..., :1]).sign()
    across = toward * uniform(-0.9, 2.2, count, 1, 1)
    shift = torch.cat([across, uniform(-0.3, 0.3, count, 1, 1)], -1)
    corner = first[..., :2] + first[..., 2:] * (0.5 + shift) - size / 2
    starts = torch.maximum(corner, rects[..., :2])
    ends = torch.minimum(corner + size, rects[..., :2] + rects[..., 2:])
    shared = (ends - starts).clamp(min=0).prod(-1)
    union = size.prod(-1) + rects[..., 2:].prod(-1) - shared
    return torch.cat([corner, size], -1), (shared / union).amax(-1) < 0.45


def edges(network: nn.Module, batch: Batch) -> Result:
    """The figure is the mean error of an edge, in cells, from a start that was nearly right."""
    count = len(batch.pictures)
    most = uniform(-2.0, 0.7, count, 1, 1).exp()
    # An edge that is off by a whole cell still lies on a line between tiles or pieces.
    slips = torch.randn(count, 1, 4).sign() * (torch.rand(count, 1, 4) < 0.17) * (most < 0.5)
    slips[..., 1] *= sometimes(0.3, torch.full((count, 1), 2), 1)
    rects, errors = moved(batch.rects[:, :1], jitter(most) + slips)
    others, is_clear = elsewhere(batch.rects)
    is_other = is_clear & (torch.rand(count) < 0.33)
    rects = torch.where(is_other[:, None, None], others, rects)
    is_field = batch.whole[:, 0] & ~is_other
    answers = network(batch.crops(grown(rects, 2 / 6, 2 / 12), (128, 192))).float().flatten(2)
    is_exact = is_field & (errors.abs().amax((1, 2)) < 0.45)
    truths = torch.stack([is_field, is_exact], 1).float()
    misses = binary_cross_entropy_with_logits(answers[:, (0, 9)].mean(-1), truths)

    # Each point's place, in cells from the rectangle's left, top, right and bottom.
    xs, ys = 16 * torch.arange(8) / 12.8 - 2, 16 * torch.arange(12)[:, None] / 12 - 2
    places = torch.stack(torch.broadcast_tensors(xs, ys, xs - 6, ys - 12)).flatten(1)
    votes = (places.abs() < VOTING_REACH) & is_field[:, None, None]
    wrong = places + answers[:, 1:5] - errors[:, 0, :, None]
    sureness = answers[:, 5:9].clamp(-3, 4)
    # The likelihood of a Laplace distribution, whose scale the point gives itself.
    each = mean_where((wrong.abs() + 0.01) * sureness.exp() - sureness, votes)
    weights = torch.where(places.abs() < VOTING_REACH, 2 * sureness, -99).softmax(-1)
    error = (weights * wrong).sum(-1).abs().mean(-1)
    loss = 4 * misses + each + 2 * mean_where((error + 0.01).sqrt(), is_field)
    return loss, mean_where(error, is_exact & (most[:, 0, 0] < 0.3))


def cells(network: nn.Module, batch: Batch) -> Result:
    """The figure is the share of cells that are read wrongly."""
    count = len(batch.pictures)
    rects, _ = moved(batch.rects[:, :1], jitter(uniform(0.02, 0.22, count, 1, 1)))
    answers = network(batch.crops(grown(rects, 0.25 / 6, 0.25 / 12), (104, 200))).float()
    answers, codes = answers[:, :7].flatten(2), batch.codes[:, 0]
    counted = batch.whole[:, :1].expand_as(codes)
    misses = cross_entropy(answers, codes, reduction="none", label_smoothing=0.002)
    return mean_where(misses, counted), mean_where((answers.argmax(1) != codes).float(), counted)


def pieces(network: nn.Module, batch: Batch) -> Result:
    """The figure is the share of NEXT's pieces that are read wrongly."""
    batch = batch.first(1 / 2)
    count, halves = len(batch.pictures), batch.next_rects
    cell = batch.rects[:, :1, 2:] / torch.tensor([6, 12])
    # Windows on each half of NEXT, round those halves, anywhere, and on cells of the first field.
    middles = halves[..., :2] + halves[..., 2:] / 2
    reach = sometimes(0.5, torch.full((count, 1, 1), 0.33), 0.12)
    on = middles + halves[..., 2:] * reach * uniform(-1, 1, count, 8, 2)
    around = middles + cell * uniform(-1.6, 1.6, count, 8, 2)
    anywhere = batch.rects[:, :1, :2] + cell * uniform(-5, 12, count, 12, 2)
    places = torch.randint(72, (count, 8))
    steps = torch.stack([places % 6, places // 6], -1) + uniform(0.35, 0.65, count, 8, 2)
    points = torch.cat([on, around, anywhere, batch.rects[:, :1, :2] + cell * steps], 1)
    free = cell * uniform(0.7, 1.1, count, 20, 1)
    sizes = torch.cat(
        [halves[..., 2:] * uniform(0.8, 1.25, count, 8, 1), free, cell.expand(-1, 8, -1)], 1
    )
    sizes = sizes.clamp(min=1)
    rects = torch.cat([points - sizes / 2, sizes], -1)

    offsets = (middles[:, None] - points[:, :, None]) / sizes[:, :, None]
    distance, nearest = (offsets.abs().amax(-1) + 99 * (batch.next_codes == 0)[:, None]).min(-1)
    offset = offsets.gather(2, nearest[..., None, None].expand(-1, -1, 1, 2))[:, :, 0]
    growth = (
        halves[..., 2:].gather(1, nearest[..., None].expand(-1, -1, 2)).clamp(min=1) / sizes
    ).log()
    on_next = (distance < 0.42) & (growth.abs().amax(-1) < 0.4)
    fields = grown(batch.rects, 0.07, 0.035)[:, None]
    in_field = (
        (points[:, :, None] - fields[..., :2] - fields[..., 2:] / 2).abs() < fields[..., 2:] / 2
    ).all(-1)
    codes = torch.where(on_next, batch.next_codes.gather(1, nearest), 0)
    counted = on_next | ((distance > 0.62) & ~in_field.any(-1))
    codes[:, -8:] = batch.codes[:, 0].gather(1, places)
    counted[:, -8:], on_next[:, -8:] = batch.whole[:, :1], False
    counted &= is_within(rects, batch.shown, sizes / 4)

    answers = network(batch.crops(grown(rects, 0.25, 0.25), (24, 24))).float().view(count, 36, -1)
    misses = cross_entropy(
        answers[..., :7].transpose(1, 2), codes, reduction="none", label_smoothing=0.002
    )
    errors = (answers[..., 7:10] - torch.cat([offset, growth[..., 1:]], -1)).abs().mean(-1)
    wrong = (answers[..., :7].argmax(-1) != codes).float()
    loss = mean_where(misses, counted) + 2 * mean_where(errors, on_next & counted)
    return loss, mean_where(wrong, on_next & counted)


LOSSES: dict[str, Callable[[nn.Module, Batch], Result]] = {
    "proposals": proposals,
    "edges": edges,
    "cells": cells,
    "pieces": pieces,
}
