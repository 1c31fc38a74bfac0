"""Pretrained networks on two of the embedding's tests.

Our own figures on those tests come from training/embedding.py, which holds materials out.
"""

import sys
from pathlib import Path

import cv2
import numpy as np
import timm
import torch
from common import arguments, header, row
from scipy.spatial.distance import pdist
from transformers import AutoModel

import texturist as tx
from texturist.psychometrics.regression import fit_linear
from texturist.psychometrics.scores import spearman
from texturist.psychometrics.validation import random_folds

sys.path.append(str(Path(__file__).parents[1] / "training"))
from corpus import files, material_ratings, pieces, retrieval


def networks():
    resnet = timm.create_model("resnet18.a1_in1k", pretrained=True, num_classes=0).eval()
    dino = AutoModel.from_pretrained("facebook/dinov2-small").eval()
    return {"ResNet-18": resnet, "DINOv2-small": lambda batch: dino(batch).pooler_output}


@torch.no_grad()
def embedded(network, picture):
    """The unit vector of the middle square at 224 pixels."""
    side = min(picture.shape[:2])
    top, left = (np.array(picture.shape[:2]) - side) // 2
    square = picture[top : top + side, left : left + side]
    small = np.atleast_3d(cv2.resize(square, (224, 224), interpolation=cv2.INTER_AREA))
    scaled = (small - np.float32([0.485, 0.456, 0.406])) / np.float32([0.229, 0.224, 0.225])
    vector = network(torch.from_numpy(scaled).permute(2, 0, 1)[None])[0].numpy()
    return vector / np.linalg.norm(vector)


def agreement(vectors, ratings):
    """Spearman with the distance between ratings: as it is, and through a ridge regression."""
    folds = random_folds(np.arange(len(ratings)), 5, seed=1)
    held = [folds == fold for fold in range(5)]
    fitted = [fit_linear(vectors[~rows], ratings[~rows], True)(vectors[rows]) for rows in held]
    theirs = np.concatenate([pdist(ratings[rows]) for rows in held])
    plain = spearman(pdist(vectors), pdist(ratings))
    return plain, spearman(np.concatenate([pdist(each) for each in fitted]), theirs)


def main():
    data, peers = arguments(__doc__).data, networks()
    ratings = material_ratings(data)
    materials = [tx.read(data / "materials/non-specular" / name) for name in ratings.index]
    pages = [pieces(tx.read(path), 3) for path in files(data / "brodatz")]
    header("network", "Brodatz", "ratings", "ratings, after ridge")
    for name, network in peers.items():
        found = retrieval(np.array([[embedded(network, p) for p in page] for page in pages]))
        vectors = np.array([embedded(network, picture) for picture in materials])
        row(name, found, *agreement(vectors, ratings.to_numpy()))


if __name__ == "__main__":
    main()
