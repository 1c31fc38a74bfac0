"""Fit the flaw network on synthetic flaws painted into textures. It needs PyTorch.

Half of KTH-TIPS's materials and of Brodatz's pages are left out, for benchmarks/inspection.py.
"""

import cv2
import numpy as np
import torch
from corpus import data_folder, each, files, picture_of, recipes
from torch.nn import functional

from texturist.images.pixels import to_grey
from texturist.workflows.inspection.lines import CELL, line_evidence
from texturist.workflows.inspection.network import WEIGHTS, forward, inputs_of

STEPS, SIDE, BATCH = 20000, 112, 28
LAYERS = {  # inputs, outputs and side
    **{"stem": (3, 16, 5), "down4": (16, 32, 3), "lines": (3, 32, 3), "at4": (32, 32, 3)},
    **{"down8": (32, 48, 3), "first8": (48, 48, 3), "second8": (48, 48, 3)},
    **{"down16": (48, 48, 3), "first16": (48, 48, 3), "second16": (48, 48, 3)},
    **{"up8": (48, 32, 3), "out": (32, 2, 3)},
}


class Operations(torch.nn.Module):
    """Weights are kept as matrices, as the Muon optimiser needs."""

    def __init__(self):
        super().__init__()
        self.matrices = torch.nn.ParameterDict(
            {n: torch.nn.Linear(s[0] * s[2] ** 2, s[1]).weight for n, s in LAYERS.items()}
        )
        self.norms = torch.nn.ModuleDict(
            {n: torch.nn.BatchNorm2d(s[1]) for n, s in LAYERS.items() if n != "out"}
        )
        self.last_bias = torch.nn.Parameter(torch.full((2,), -4.0))

    def kernel(self, name):
        inputs, outputs, side = LAYERS[name]
        return self.matrices[name].view(outputs, side, side, inputs).permute(0, 3, 1, 2)

    def convolve(self, planes, name, stride=1):
        bias = self.last_bias if name == "out" else None
        planes = functional.conv2d(planes, self.kernel(name), bias, stride, LAYERS[name][2] // 2)
        return self.norms[name](planes) if name in self.norms else planes

    def double(self, planes):
        return functional.interpolate(planes, scale_factor=2, mode="bilinear")

    def rectify(self, planes):
        return functional.relu(planes)

    def standardise(self, planes, count, floor):
        centred = planes[:, :count] - planes[:, :count].mean((2, 3), keepdim=True)
        spread = centred.abs().mean((2, 3), keepdim=True) + floor
        return torch.cat([centred / spread, planes[:, count:]], 1)

    @torch.no_grad()
    def save(self):
        arrays = {"out.weight": self.kernel("out"), "out.bias": self.last_bias}
        for name, norm in self.norms.items():
            gain = norm.weight / (norm.running_var + norm.eps).sqrt()
            arrays[f"{name}.weight"] = self.kernel(name) * gain[:, None, None, None]
            arrays[f"{name}.bias"] = norm.bias - gain * norm.running_mean
        np.savez_compressed(WEIGHTS, **{n: a.detach().half().numpy() for n, a in arrays.items()})


def log_uniform(generator, low, high):
    return low * (high / low) ** generator.random()


def background(texture, generator):
    scale = log_uniform(generator, 0.6, 1.5) if generator.random() < 0.6 else 1
    angle = generator.uniform(0, 360) if generator.random() < 0.3 else 90 * generator.integers(4)
    size = np.array(texture.shape[::-1])
    margin = np.minimum(0.6 * SIDE / scale, size / 2)
    middle = generator.uniform(margin, size - margin).round()
    matrix = cv2.getRotationMatrix2D(middle, angle, scale)
    matrix[:, 2] += SIDE / 2 - middle
    part = cv2.warpAffine(
        texture, matrix, (SIDE, SIDE), borderMode=cv2.BORDER_REFLECT
    ) / np.float32(255)
    if generator.random() < 0.5:
        gain = min(4, log_uniform(generator, 0.03, 0.33) / (part.std() + 1e-3))
        part = (part - part.mean()) * np.float32(gain) + generator.uniform(0.2, 0.75)
    return part.clip(generator.uniform(0, 0.1), generator.uniform(0.85, 1))


def line(generator):
    """Draw a straight or wavy line. A third run along an axis, and most others are hairlines."""
    upright = generator.random() < 0.35
    width = log_uniform(generator, 0.6, 1.6 if not upright and generator.random() < 0.6 else 6)
    angle = np.pi / 2 * generator.integers(2) if upright else generator.uniform(0, np.pi)
    curl = 0 if upright or generator.random() < 0.7 else generator.uniform(0, 0.25)
    steps = (
        np.exp(1j * (angle + np.cumsum(generator.normal(0, curl, 10))))
        * log_uniform(generator, 25, 160)
        / 10
    )
    path = np.cumsum(steps) - steps.sum() / 2 + complex(*generator.uniform(0.15, 0.85, 2) * SIDE)
    points = (2 * np.column_stack([path.real, path.imag])).astype(np.int32)
    drawn = cv2.polylines(np.full((2 * SIDE,) * 2, 255, np.uint8), [points], False, 0)
    inside = (width + 0.5 - cv2.distanceTransform(drawn, cv2.DIST_L2, 5)).clip(0, 1)
    return cv2.resize(inside.astype(np.float32), (SIDE, SIDE), interpolation=cv2.INTER_AREA)


def patch(generator):
    y, x = np.indices((SIDE, SIDE), np.float32) - (
        generator.uniform(0.1, 0.9, (2, 1, 1)) * SIDE
    ).astype(np.float32)
    turn, stretch, radius = (
        generator.uniform(0, np.pi),
        log_uniform(generator, 1, 2) ** generator.random(),
        log_uniform(generator, 4, 26),
    )
    away = (
        np.hypot(
            (x * np.cos(turn) + y * np.sin(turn)) / stretch, y * np.cos(turn) - x * np.sin(turn)
        )
        / radius
    )
    ragged = cv2.resize(
        generator.standard_normal((12, 12), np.float32), (SIDE, SIDE), interpolation=cv2.INTER_CUBIC
    )
    return np.exp(
        -(
            np.minimum(away * np.exp(0.25 * generator.random() ** 2 * ragged), 2)
            ** log_uniform(generator, 2, 10)
        )
    ).astype(np.float32) * (away < 2)


def flawed(picture, mask, thin, generator):
    """Paint a flaw: lighter or darker, a flat colour, a shifted copy of the picture, or a blur."""
    kind, strength = generator.random(), generator.uniform(0.5, 1)
    if kind < (0.45 if thin else 0.15):
        step = max(0.06, picture.std() * log_uniform(generator, 0.7, 3.5)) * generator.choice(
            [-1, 1]
        )
        return picture + mask * float(np.clip(step, -0.6, 0.6))
    if kind < (0.5 if thin else 0.7):
        return picture * (
            1 + mask * generator.uniform(0.2, 0.7) * (-1 if generator.random() < 0.85 else 1)
        )
    if kind < 0.88:
        other = generator.choice(
            [0, 1, *np.quantile(picture[::4, ::4], [0.02, 0.05, 0.1, 0.5, 0.97])]
        )
    elif kind < 0.94 and thin:
        other, strength = np.roll(picture, generator.integers(3, 30, 2), (0, 1)), 1
    else:
        other, strength = cv2.GaussianBlur(picture, (0, 0), log_uniform(generator, 2, 8)), 1
    return picture + (strength * mask * (other - picture)).astype(np.float32)


def example(textures, generator):
    picture, targets = (
        background(textures[generator.integers(len(textures))], generator),
        np.zeros((2, SIDE, SIDE), np.float32),
    )
    for kind, draw in enumerate((line, patch)):
        if generator.random() < 0.5:
            before, mask = picture, draw(generator)
            picture = flawed(picture, mask, kind == 0, generator).clip(0, 1)
            if (abs(picture - before) * mask).sum() > max(0.035, 0.25 * before.std()) * mask.sum():
                targets[kind] = mask > 0.35 * mask.max()
            else:
                picture = before
    # The lens and the sensor come after the flaw, so a painted edge is no sharper than a real one.
    if generator.random() < 0.35:
        picture = cv2.GaussianBlur(picture, (0, 0), generator.uniform(0.3, 0.9))
        picture += generator.standard_normal(picture.shape, np.float32) * generator.uniform(
            0, 0.015
        )
    picture = np.round(255 * picture.clip(0, 1)).astype(np.float32) / 255
    return inputs_of(picture), line_evidence(picture), targets


def loss_of(found, targets):
    """Sum the cells' cross-entropy, and losses on the soft maxima of flawed and good cells."""
    targets = functional.max_pool2d(targets, CELL)
    clear = functional.max_pool2d(targets.amax(1, keepdim=True), 7, 1, 3) == 0
    weights = clear + 2 * targets
    cells = functional.binary_cross_entropy_with_logits(found, targets, weights)
    false = functional.softplus(found.masked_fill(~clear, -30).logsumexp((2, 3)) - 2).mean()
    true = functional.softplus(2 - found.masked_fill(targets == 0, -30).logsumexp((2, 3)))
    return 10 * cells + false + (true * targets.amax((2, 3))).mean()


def optimisers_of(network):
    inner = [matrix for name, matrix in network.matrices.items() if name != "out"]
    rest = [*network.norms.parameters(), network.matrices["out"], network.last_bias]
    return (
        torch.optim.Muon(inner, 0.03, weight_decay=0.03, momentum=0.93),
        torch.optim.AdamW(rest, 0.006, weight_decay=0, fused=True),
    )


def learning_rate_factor(step):
    return min(1, (step + 1) / 50, (1 - step / STEPS) / 0.9)


class Examples(torch.utils.data.Dataset):
    def __init__(self, textures):
        self.textures = textures

    def __len__(self):
        return STEPS * BATCH

    def __getitem__(self, number):
        return example(self.textures, np.random.default_rng(number))


def main():
    data = data_folder(__doc__)
    torch.manual_seed(0)
    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    items = [
        *files(data / "dtd10"),
        *files(data / "materials"),
        *files(data / "ambientcg"),
        *recipes(115),
    ]
    items += [
        path for folder in sorted((data / "kth_tips").iterdir())[::2] for path in files(folder)
    ]
    greys = each(
        lambda item, _: np.round(255 * to_grey(picture_of(item))).astype(np.uint8),
        items + sorted((data / "brodatz").iterdir())[::2],
    )
    textures = greys + 20 * greys[len(items) :]
    network = Operations()
    optimisers = optimisers_of(network)
    schedules = [
        torch.optim.lr_scheduler.LambdaLR(optimiser, learning_rate_factor)
        for optimiser in optimisers
    ]
    losses = []
    for step, (*inputs, targets) in enumerate(
        torch.utils.data.DataLoader(Examples(textures), BATCH, num_workers=1), 1
    ):
        with torch.autocast("cpu", torch.bfloat16):
            found = forward(network, *(each.permute(0, 3, 1, 2) for each in inputs))
        loss = loss_of(found.float(), targets)
        network.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 2)
        for stepper in (*optimisers, *schedules):
            stepper.step()
        losses.append(loss.item())
        if step % 250 == 0:
            print(f"step {step}: loss {np.mean(losses[-250:]):.4f}", flush=True)
            network.save()


if __name__ == "__main__":
    main()
