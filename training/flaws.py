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

STEPS, SIDE, BATCH = 12000, 112, 28
LAYERS = {  # inputs, outputs and side
    **{"stem": (3, 16, 5), "down4": (16, 32, 3), "lines": (3, 32, 3), "at4": (32, 32, 3)},
    **{"down8": (32, 48, 3), "first8": (48, 48, 3), "second8": (48, 48, 3)},
    **{"down16": (48, 48, 3), "first16": (48, 48, 3), "second16": (48, 48, 3)},
    **{"up8": (48, 32, 3), "out": (32, 2, 3)},
}


class Operations(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.layers = torch.nn.ModuleDict({n: torch.nn.Conv2d(*s) for n, s in LAYERS.items()})
        self.norms = torch.nn.ModuleDict(
            {n: torch.nn.BatchNorm2d(s[1]) for n, s in LAYERS.items() if n != "out"}
        )
        self.layers["out"].bias.data[:] = -4

    def convolve(self, planes, name, stride=1):
        layer = self.layers[name]
        planes = functional.conv2d(
            planes, layer.weight, layer.bias, stride, layer.weight.shape[-1] // 2
        )
        return self.norms[name](planes) if name in self.norms else planes

    def double(self, planes):
        return functional.interpolate(planes, scale_factor=2, mode="bilinear")

    def rectify(self, planes):
        return functional.relu(planes)

    def save(self):
        self.eval()
        arrays = {}
        for name, layer in self.layers.items():
            fused = (
                torch.nn.utils.fuse_conv_bn_eval(layer, self.norms[name])
                if name in self.norms
                else layer
            )
            arrays |= {
                f"{name}.{k}": v.detach().numpy().astype(np.float16)
                for k, v in fused.state_dict().items()
            }
        np.savez_compressed(WEIGHTS, **arrays)
        self.train()


def between(generator, low, high):
    return low * (high / low) ** generator.random()


def background(texture, generator):
    scale = between(generator, 0.6, 1.5) if generator.random() < 0.6 else 1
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
        gain = min(4, between(generator, 0.03, 0.33) / (part.std() + 1e-3))
        part = (part - part.mean()) * np.float32(gain) + generator.uniform(0.2, 0.75)
    return part.clip(generator.uniform(0, 0.1), generator.uniform(0.85, 1))


def line(generator):
    """Straight or wandering; a third run along an axis, as threads do."""
    upright = generator.random() < 0.35
    angle = np.pi / 2 * generator.integers(2) if upright else generator.uniform(0, np.pi)
    curl = 0 if upright or generator.random() < 0.6 else generator.uniform(0, 0.25)
    steps = (
        np.exp(1j * (angle + np.cumsum(generator.normal(0, curl, 10))))
        * between(generator, 25, 160)
        / 10
    )
    path = np.cumsum(steps) - steps.sum() / 2 + complex(*generator.uniform(0.15, 0.85, 2) * SIDE)
    points = (2 * np.column_stack([path.real, path.imag])).astype(np.int32)
    drawn = cv2.polylines(
        np.zeros((2 * SIDE,) * 2, np.uint8), [points], False, 255, int(between(generator, 1.5, 12))
    )
    return cv2.resize(drawn, (SIDE, SIDE), interpolation=cv2.INTER_AREA) / np.float32(255)


def patch(generator):
    y, x = np.indices((SIDE, SIDE), np.float32) - (
        generator.uniform(0.1, 0.9, (2, 1, 1)) * SIDE
    ).astype(np.float32)
    turn, stretch, radius = (
        generator.uniform(0, np.pi),
        between(generator, 1, 2) ** generator.random(),
        between(generator, 4, 26),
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
            ** between(generator, 2, 10)
        )
    ).astype(np.float32) * (away < 2)


def flawed(picture, mask, thin, generator):
    """Lighter or darker, painted over, or replaced by another part of itself or by a blur."""
    kind, strength = generator.random(), generator.uniform(0.5, 1)
    if kind < (0.4 if thin else 0.15):
        step = max(0.06, picture.std() * between(generator, 0.8, 4)) * generator.choice([-1, 1])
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
        other, strength = cv2.GaussianBlur(picture, (0, 0), between(generator, 2, 8)), 1
    return picture + (strength * mask * (other - picture)).astype(np.float32)


def example(textures, generator):
    picture, wanted = (
        background(textures[generator.integers(len(textures))], generator),
        np.zeros((2, SIDE, SIDE), np.float32),
    )
    for kind, draw in enumerate((line, patch)):
        if generator.random() < 0.5:
            before, mask = picture, draw(generator)
            picture = flawed(picture, mask, kind == 0, generator).clip(0, 1)
            if (abs(picture - before) * mask).sum() > max(0.035, 0.25 * before.std()) * mask.sum():
                wanted[kind] = mask > 0.35
            else:
                picture = before
    # The lens and the sensor come after the flaw, so a painted edge is no sharper than a real one.
    if generator.random() < 0.5:
        picture = cv2.GaussianBlur(picture, (0, 0), generator.uniform(0.3, 0.9))
        picture += generator.standard_normal(picture.shape, np.float32) * generator.uniform(
            0, 0.015
        )
    picture = np.round(255 * picture.clip(0, 1)).astype(np.float32) / 255
    return inputs_of(picture), line_evidence(picture), wanted


def loss_of(found, wanted):
    """Cross-entropy by cell; and for each image, on its surest true cell and its surest false
    one."""
    wanted = functional.max_pool2d(wanted, CELL)
    clear = functional.max_pool2d(wanted.amax(1, keepdim=True), 7, 1, 3) == 0
    counted = clear | (wanted > 0)
    cells = functional.binary_cross_entropy_with_logits(found, wanted, counted.float())
    false = functional.softplus(found.masked_fill(~clear, -30).amax((2, 3))).mean()
    true = functional.softplus(-found.masked_fill(wanted == 0, -30).amax((2, 3)))
    return 10 * cells + false + (true * wanted.amax((2, 3))).mean()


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
    network = Operations().to(memory_format=torch.channels_last)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.02, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, 5e-3, STEPS, pct_start=0.05, anneal_strategy="linear"
    )
    losses = []
    for step, (*inputs, wanted) in enumerate(
        torch.utils.data.DataLoader(Examples(textures), BATCH, num_workers=1), 1
    ):
        with torch.autocast("cpu", torch.bfloat16):
            found = forward(network, *(each.permute(0, 3, 1, 2) for each in inputs))
        loss = loss_of(found.float(), wanted)
        optimiser.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 2)
        optimiser.step()
        schedule.step()
        losses.append(loss.item())
        if step % 250 == 0:
            print(f"step {step}: loss {np.mean(losses[-250:]):.4f}", flush=True)
            network.save()


if __name__ == "__main__":
    main()
