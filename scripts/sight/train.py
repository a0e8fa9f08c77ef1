"""Trains the networks on drawn scenes, on a GPU if there is one. See scripts/train-sight."""

import argparse
import os
import time
from pathlib import Path

import torch
from torch import nn
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from losses import LOSSES
from networks import NETWORKS, to_bytes
from scenes import Pool

REPORT_EVERY = 500
POOL_SIZE = 4096
LEARNING_RATE = 3e-3
WARM_UP_STEPS = 100


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the rensaku that draws the scenes")
    parser.add_argument("out", type=Path, help="a folder for the networks and the checkpoint")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--steps", type=int, default=10_000)
    parser.add_argument("--batch", type=int, default=12, help="scenes in each step")
    return parser.parse_args()


def main() -> None:
    args = arguments()
    device = "cuda" if torch.cuda.is_available() else "cpu"
    torch.set_default_device(device)
    has_bfloat16 = device == "cuda" or torch.cpu._is_avx512_bf16_supported()
    torch.backends.cudnn.benchmark = True
    torch.manual_seed(args.seed)
    networks = nn.ModuleDict({name: make() for name, make in NETWORKS.items()})
    # The weights that are saved are a running mean of those that are trained.
    mean = AveragedModel(networks, multi_avg_fn=get_ema_multi_avg_fn(0.995), use_buffers=True)
    matrices = [values for values in networks.parameters() if values.dim() == 2]
    vectors = [values for values in networks.parameters() if values.dim() == 1]
    optimisers = {
        "muon": torch.optim.Muon(matrices, weight_decay=0.05, adjust_lr_fn="match_rms_adamw"),
        "adam": torch.optim.AdamW(vectors, weight_decay=0, fused=True),
    }
    parts = {"networks": networks, "mean": mean, **optimisers}
    args.out.mkdir(parents=True, exist_ok=True)
    checkpoint = args.out / "checkpoint.pt"
    if checkpoint.exists():
        for name, state in torch.load(checkpoint, map_location=device).items():
            parts[name].load_state_dict(state)

    # A run that goes on from a checkpoint draws other scenes than it began with.
    done = int(mean.n_averaged)
    seed = (args.seed << 32) + done
    pool = Pool(args.program, seed, POOL_SIZE, max(1, (os.cpu_count() or 1) - 1))
    figures, started = torch.zeros(len(networks)), time.monotonic()
    for step in range(done + 1, args.steps + 1):
        batch = pool.batch(args.batch)
        with torch.autocast(device, torch.bfloat16, enabled=has_bfloat16):
            results = [LOSSES[name](network, batch) for name, network in networks.items()]
        losses, step_figures = (torch.stack(part) for part in zip(*results, strict=True))
        networks.zero_grad()
        losses.sum().backward()
        rate = LEARNING_RATE * min(step / WARM_UP_STEPS, 1.01 - step / args.steps)
        for optimiser in optimisers.values():
            optimiser.param_groups[0]["lr"] = rate
            optimiser.step()
        mean.update_parameters(networks)
        figures += step_figures.detach()
        if step % REPORT_EVERY == 0 or step == args.steps:
            means = (figures / ((step - 1) % REPORT_EVERY + 1)).tolist()
            errors = [f"{name} {error:.4f}" for name, error in zip(networks, means, strict=True)]
            print(f"step {step}, {time.monotonic() - started:.0f} s:", *errors, flush=True)
            figures.zero_()
            unfinished = checkpoint.with_suffix(".new")
            torch.save({name: part.state_dict() for name, part in parts.items()}, unfinished)
            unfinished.replace(checkpoint)
            for name, network in mean.module.items():
                (args.out / f"{name}.bin").write_bytes(to_bytes(network))


if __name__ == "__main__":
    main()
