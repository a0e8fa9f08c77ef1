"""Trains the value network on its own games, on a GPU if there is one. See scripts/train-value."""

import argparse
import copy
import time
from pathlib import Path

import torch
from torch import Tensor

from games import IS_GPU, REAL, SIBLINGS, Games
from network import LARGEST_WEIGHT, PAIR_UNITS, ValueNetwork

REPORT_EVERY = 2000
WARM_UP_STEPS = 200
# The games are played by a running mean of the weights. It moves this far towards them in a step.
FOLLOWING = 0.04
# How much the mean error of a game's siblings counts, beside their errors against each other.
COMMON_WEIGHT = 0.25
# Errors beyond this, in outputs, count no more. A few hopeless boards would else decide the fit.
ERROR_CLIP = 0.4
# That of src/planner/value/game.rs. A new network starts with a lower one, which settles sooner.
DISCOUNT, FIRST_DISCOUNT = 0.995, 0.988
# The share of the run over which the discount rises.
RISING_SHARE = 0.4
# The output for a board that is worth nothing.
NO_POINTS = -5.0
GOALS = ("score", "length", "gtr")
LONGEST_GAME = 152


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, help="a folder for the network and the checkpoint")
    parser.add_argument("--start", type=Path, help="a network to start from")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--steps", type=int, default=39_000)
    parser.add_argument("--games", type=int, default=4096, help="games played side by side")
    parser.add_argument("--rate", type=float, default=1e-3, help="it falls to nothing by the end")
    return parser.parse_args()


def starting_network(start: Path | None) -> ValueNetwork:
    network = ValueNetwork()
    if start:
        network.load(start)
    else:
        # From a higher value, it would take long to learn that tidying for ever earns nothing.
        network.board_to_pair.bias.data[PAIR_UNITS] = NO_POINTS
    return network


def backward(network: ValueNetwork, games: Games) -> Tensor:
    """Works out the gradient. Returns the mean squared errors: among siblings, and in common."""
    inputs = (it.float() for it in games.inputs(games.samples))
    outputs = network(*inputs).unflatten(0, (-1, SIBLINGS))
    outputs = outputs.gather(2, games.taught[:, None, None].expand(-1, SIBLINGS, 1)).squeeze(2)
    errors = (outputs.detach() - games.targets) * games.weights
    common = errors.sum(1, keepdim=True) / games.weights.sum(1, keepdim=True).clamp(min=1)
    own = (errors - common) * games.weights
    slopes = own.clamp(-ERROR_CLIP, ERROR_CLIP) + COMMON_WEIGHT * common.clamp(-2, 2)
    outputs.backward(slopes * games.weights)
    return torch.stack([own.square().mean(), common.square().mean()])


def measure(player: ValueNetwork, args: argparse.Namespace) -> None:
    for goal, name in enumerate(GOALS):
        games = Games(args.out, args.games // 2, 0, goal)
        for _ in range(LONGEST_GAME):
            games.step(player, DISCOUNT)
        print(f"  for {name}: {games.figures()}", flush=True)


def main() -> None:
    args = arguments()
    torch.set_default_device("cuda" if IS_GPU else "cpu")
    torch.set_float32_matmul_precision("high")
    torch.manual_seed(args.seed)
    network = starting_network(args.start)
    mean = copy.deepcopy(network)
    trained = [values for values in network.parameters() if values.requires_grad]
    hidden = [layer.weight for layer in (network.colour, *network.trunk)]
    others = [values for values in trained if all(values is not it for it in hidden)]
    optimisers = {
        "muon": torch.optim.Muon(hidden, weight_decay=0.1, adjust_lr_fn="match_rms_adamw"),
        "adam": torch.optim.AdamW(others, weight_decay=0.01, fused=True),
    }
    parts = {"network": network, "mean": mean, **optimisers}
    args.out.mkdir(parents=True, exist_ok=True)
    checkpoint, done = args.out / "checkpoint.pt", 0
    if checkpoint.exists():
        done, states = torch.load(checkpoint)
        for name, state in states.items():
            parts[name].load_state_dict(state)

    player = copy.deepcopy(mean).to(REAL)
    weights, means, played = ([*it.parameters()] for it in (network, mean, player))
    # A run that goes on from a checkpoint plays other games than it began with.
    games = Games(args.out, args.games, (args.seed << 20) + done, None)
    errors, started = torch.zeros(2), time.monotonic()
    for step in range(done + 1, args.steps + 1):
        early = 0 if args.start else max(0, 1 - step / (RISING_SHARE * args.steps))
        games.step(player, DISCOUNT + early * (FIRST_DISCOUNT - DISCOUNT))
        network.zero_grad()
        errors += backward(network, games)
        for optimiser in optimisers.values():
            share = min(step / WARM_UP_STEPS, 1.005 - step / args.steps)
            optimiser.param_groups[0]["lr"] = args.rate * share
            optimiser.step()
        with torch.no_grad():
            torch._foreach_clamp_min_(trained, -LARGEST_WEIGHT)
            torch._foreach_clamp_max_(trained, LARGEST_WEIGHT)
            torch._foreach_lerp_(means, weights, FOLLOWING)
            torch._foreach_copy_(played, means)
        if step % REPORT_EVERY == 0 or step == args.steps:
            own, common = (errors / ((step - 1) % REPORT_EVERY + 1)).sqrt().tolist()
            errors.zero_()
            progress = f"step {step}, {time.monotonic() - started:.0f} s"
            print(f"{progress}: errors {own:.4f} {common:.4f}, {games.figures()}", flush=True)
            unfinished = checkpoint.with_suffix(".new")
            torch.save((step, {name: it.state_dict() for name, it in parts.items()}), unfinished)
            unfinished.replace(checkpoint)
            mean.save(args.out / "value.bin")
    measure(player, args)


if __name__ == "__main__":
    main()
