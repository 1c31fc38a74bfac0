"""The stored atlas is current, and the vocabulary covers it."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

import texturist as tx
from texturist.atlas.entries import atlas
from texturist.atlas.patterns import RULES, shows_pattern
from texturist.atlas.photo_features import FILE, render_features
from texturist.perception.features import measure_appearance
from texturist.perception.scales import ScaleRatings
from texturist.perception.vocabulary import PATTERNS


@pytest.mark.parametrize("model", tx.models())
def test_the_atlas_is_not_stale(model, each_model):
    """An entry that was rated, and with the light model one that was estimated, transposed."""
    entries, stale = atlas(), "run training/atlas.py, atlas_scales.py and space.py"
    rows = np.flatnonzero(entries.models == list(tx.models()).index(model))
    rated = rows[rows % 10 == 0][0]
    # The network's 8-bit products differ a little between processors.
    limits = {rated: 0.005, rows[-1]: 0.35} if each_model == "light" else {rated: 0.1}
    for row, limit in limits.items():
        measures = measure_appearance(_render(row))
        assert abs(entries.scales[row] - list(ScaleRatings(measures).values())).mean() < limit, (
            stale
        )
        gaps = abs(entries.features[row] - render_features(measures))
        assert gaps.max() < (0.55 if entries.transposed[row] else 0.09), stale


@cache
def _render(row):
    return atlas().recipe(row).render()


def test_it_is_small_and_has_every_pattern():
    assert FILE.stat().st_size < 3e6
    assert RULES.keys() == PATTERNS.keys()
    assert min(shows_pattern(pattern, atlas()).sum() for pattern in PATTERNS) >= 32


def test_a_recipe_keeps_its_look_through_a_file():
    plain = tx.Recipe("perlin", {"stretch": 4})
    styled = replace(plain, transposed=True, depth=0.02, ramp="#200000,#ff8080", roughness=0.2)
    styled.save("r.json")
    assert tx.load_recipe("r.json") == styled
    np.testing.assert_array_equal(styled.generate((48, 32)), plain.generate((32, 48)).T)
    maps, lit = styled.maps((64, 64)), styled.render((64, 64))
    assert (maps.depth, round(float(maps.roughness.mean()), 1)) == (0.02, 0.2)
    np.testing.assert_allclose(lit.mean((0, 1)), maps.albedo.mean((0, 1)), atol=0.02)
    assert plain.to_dict().keys() == {"format", "model", "parameters", "seed"}
