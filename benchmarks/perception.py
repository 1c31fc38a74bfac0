"""The perceptual models' speed beside PyTorch, and `resemblance` beside people's oddity trials."""

import sys

import numpy as np
import pandas as pd
import torch
from common import arguments, crop, header, median_seconds, row, run_process, threads
from transformers import AutoModel

import texturist as tx
from texturist.networks.vision import WEIGHTS, vision_network
from texturist.perception.models import MODELS
from texturist.psychometrics.scores import spearman


@torch.inference_mode()
def network_times(photo):
    reference = AutoModel.from_pretrained(WEIGHTS.repository).eval()
    header("DINOv2-small", "threads", "ours, ms", "PyTorch, ms", "ratio")
    for side in (224, 448):
        picture = crop(photo, side, grey=False)
        batch = torch.from_numpy(picture).permute(2, 0, 1)[None]
        for count in (1, 2):
            torch.set_num_threads(count)
            with threads(count):
                jobs = lambda p=picture: vision_network()(p), lambda b=batch: reference(b)
                ours, theirs = median_seconds(*jobs, repeats=9)
            row(f"{side}²", count, 1000 * ours, 1000 * theirs, theirs / ours)


def describe_times(photo, path):
    header("`describe`", "512², ms", "64², ms", "24 MP, ms", "command, s", "MB")
    pictures = [crop(photo, side, grey=False) for side in (512, 64, 4900)]
    for model in MODELS:
        with tx.perceptual_model(model):
            times = [median_seconds(lambda p=p: tx.describe(p), repeats=15)[0] for p in pictures]
        command = sys.executable, "-m", "texturist", "describe", path, "--perceptual-model", model
        row(model, *(1000 * each for each in times), *min(run_process(*command) for _ in range(3)))


def against_oddity(folder):
    """People tell a synthesis from its original more often where it resembles it less."""
    trials = pd.read_csv(folder / "trials.csv").query("image_model == 'PS'")
    told = trials.pivot_table("correct", "image_name", "presentation_cond")
    told["all"] = trials.groupby("image_name")["correct"].mean()
    header("Spearman with the share of trials missed", *told)
    for model in MODELS:
        with tx.perceptual_model(model):
            ours = np.array([tx.resemblance(folder / f"{name}.png") for name in told.index])
        row(model, *(-spearman(ours, told[condition]) for condition in told))


if __name__ == "__main__":
    data = arguments(__doc__).data
    rock = data / "ambientcg/Rock020_1K_Color.jpg"
    network_times(tx.read(rock))
    describe_times(tx.read(rock), rock)
    against_oddity(data / "oddity")
