"""Fit the boundary network on BSDS500 train and on mosaics of textures. It needs PyTorch and timm.

Its first three stages start from timm's ResNet-18, which was trained on ImageNet. The layers
themselves are those of `segmentation.network`, run here on PyTorch's operations.
"""

import cv2
import numpy as np
import timm
import torch
from corpus import PACKAGE, data_folder, each, files, picture_of, recipes
from mosaics import borders, brodatz_pages, mosaic, random_regions
from torch.nn import functional

import texturist as tx
from texturist.images.pixels import as_rgb
from texturist.segmentation.network import MEAN, SPREAD, forward
from texturist.segmentation.truth import read_truth

STEPS, SIDE, PHOTOS, MOSAICS = 8000, 192, 4, 3
NEW_LAYERS = {  # inputs, outputs and side
    "down16": (128, 64, 3),
    "at16": (64, 64, 3),
    "down32": (64, 48, 3),
    "at32": (48, 48, 3),
    "from32": (48, 64, 1),
    "up16": (64, 48, 3),
    "side8": (128, 48, 1),
    "up8": (48, 32, 3),
    "side4": (64, 32, 1),
    "up4": (32, 16, 3),
    "side2": (64, 16, 1),
    "out": (16, 1, 3),
}


class Operations(torch.nn.Module):
    def __init__(self):
        super().__init__()
        resnet = timm.create_model("resnet18.a1_in1k", pretrained=True).eval()
        pairs = {"stem": (resnet.conv1, resnet.bn1), "skip8": tuple(resnet.layer2[0].downsample)}
        for name, block in zip(
            ("4a", "4b", "8a", "8b"), [*resnet.layer1, *resnet.layer2], strict=True
        ):
            pairs |= {
                f"first{name}": (block.conv1, block.bn1),
                f"second{name}": (block.conv2, block.bn2),
            }
        fused = {name: torch.nn.utils.fuse_conv_bn_eval(*pair) for name, pair in pairs.items()}
        self.layers = torch.nn.ModuleDict(
            fused | {n: torch.nn.Conv2d(*s) for n, s in NEW_LAYERS.items()}
        )
        self.requires_grad_()
        self.layers["out"].bias.data[:] = -2.5

    def convolve(self, planes, name, stride=1):
        layer = self.layers[name]
        return functional.conv2d(
            planes, layer.weight, layer.bias, stride, layer.weight.shape[-1] // 2
        )

    def pool(self, planes):
        return functional.max_pool2d(planes, 3, 2, 1)

    def double(self, planes):
        return functional.interpolate(planes, scale_factor=2, mode="bilinear")

    def rectify(self, planes):
        return functional.relu(planes)


def random_crops(pictures, generator, scales, turned):
    """The same random square of each picture: scaled, turned and perhaps mirrored."""
    scale = np.exp(generator.uniform(*np.log(scales)))
    angle = generator.choice([generator.normal(0, 8), generator.uniform(0, 360), 90], p=turned)
    size = np.array(pictures[0].shape[1::-1])
    margin = np.minimum(0.45 * SIDE / scale, size / 2)
    middle = generator.uniform(margin, size - margin)
    matrix = cv2.getRotationMatrix2D(middle, angle, scale)
    matrix[:, 2] += SIDE / 2 - middle
    step = generator.choice([1, -1])
    flags = {"flags": cv2.INTER_LINEAR, "borderMode": cv2.BORDER_REFLECT}
    return [cv2.warpAffine(p, matrix, (SIDE, SIDE), **flags)[:, ::step] for p in pictures], scale


def recoloured(picture, generator, grey):
    picture = picture / np.float32(255)
    luma = picture.mean(2, keepdims=True)
    picture = luma + (0 if grey else generator.uniform(0.6, 1.4)) * (picture - luma)
    return (
        (picture * np.exp(generator.normal(0, 0.2)) + generator.normal(0, 0.04))
        .clip(0, 1)
        .astype(np.float32)
    )


def photo_example(photos, generator):
    (picture, share), scale = random_crops(
        photos[generator.integers(len(photos))], generator, (0.6, 1.4), (0.65, 0.25, 0.1)
    )
    return recoloured(picture, generator, generator.random() < 0.1), share / scale


def mosaic_example(pools, generator):
    count, grey = generator.integers(1, 5), generator.random() < 0.7
    chosen = generator.choice(len(pools), count, p=(0.5, 0.35, 0.15))
    textures = [pools[n][generator.integers(len(pools[n]))] for n in chosen]
    textures = list({id(texture): texture for texture in textures}.values())
    pieces = [random_crops([t], generator, (0.6, 1.25), (0.4, 0.3, 0.3))[0][0] for t in textures]
    regions = random_regions(SIDE, len(pieces), generator)
    pieces = [recoloured(piece, generator, grey) for piece in pieces]
    # With only hard cuts, it would learn to see the cut and not the change of texture.
    feather = generator.choice([0, generator.uniform(0.5, 3)], p=(0.35, 0.65))
    return mosaic(pieces, regions, generator.random() < 0.85, feather), borders(regions).astype(
        np.float32
    )


def loss_of(found, shares):
    """Cross-entropy with the share of people who drew a line there, widened to three pixels."""
    widened = np.stack([cv2.GaussianBlur(share, (0, 0), 1.1) for share in shares]) * 2.76
    targets = torch.from_numpy(widened.clip(0, 1))[:, None]
    return functional.binary_cross_entropy_with_logits(
        found.float(), targets, pos_weight=torch.tensor(2.5)
    )


def as_uint8(item):
    return np.round(255 * as_rgb(picture_of(item))).astype(np.uint8)


def is_even_texture(path, _generator):
    found = tx.describe(path)
    return (
        found.texturality > 0.9 and found.scales["uniform"] > 3 and found.scales["contrast"] > 1.5
    )


def main():
    data = data_folder(__doc__)
    torch.manual_seed(0)
    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    photos = [
        (
            as_uint8(path),
            np.mean(read_truth(data / f"bsds500/groundTruth/train/{path.stem}.mat"), 0, np.float32),
        )
        for path in files(data / "bsds500/images/train")
    ]
    others = (
        files(data / "dtd10")
        + files(data / "materials/non-specular")
        + files(data / "kth_tips")[::9]
    )
    others = [
        path for path, even in zip(others, each(is_even_texture, others), strict=True) if even
    ]
    pools = [
        each(lambda item, _: as_uint8(item), items)
        for items in (brodatz_pages(data, False), others, recipes(92))
    ]
    network = Operations().to(memory_format=torch.channels_last)
    groups = [
        [
            p
            for n, p in network.layers.named_parameters()
            if (n.partition(".")[0] in NEW_LAYERS) == new
        ]
        for new in (False, True)
    ]
    optimiser = torch.optim.AdamW([{"params": group} for group in groups], fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, [2e-4, 2e-3], STEPS, pct_start=0.05, anneal_strategy="linear"
    )
    generator, losses = np.random.default_rng(0), []
    for step in range(1, STEPS + 1):
        examples = [photo_example(photos, generator) for _ in range(PHOTOS)]
        pictures, shares = zip(
            *examples, *(mosaic_example(pools, generator) for _ in range(MOSAICS)), strict=True
        )
        with torch.autocast("cpu", torch.bfloat16):
            found, _ = forward(
                network, torch.from_numpy((np.stack(pictures) - MEAN) / SPREAD).permute(0, 3, 1, 2)
            )
        loss = loss_of(found, shares)
        optimiser.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1)
        optimiser.step()
        schedule.step()
        losses.append(loss.item())
        if step % 250 == 0:
            print(f"step {step}: loss {np.mean(losses[-250:]):.4f}", flush=True)
            arrays = {
                name: value.numpy().astype(np.float16)
                for name, value in network.layers.state_dict().items()
            }
            np.savez_compressed(PACKAGE / "segmentation/network.npz", **arrays)


if __name__ == "__main__":
    main()
