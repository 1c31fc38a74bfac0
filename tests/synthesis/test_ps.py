from typing import get_args

import numpy as np
import pytest

import texturist as tx
from texturist.descriptors.ps.layout import Settings
from texturist.synthesis.ps.method import Group
from texturist.synthesis.ps.primitives import SolverPrimitives
from texturist.synthesis.ps.schedule import Job
from texturist.synthesis.ps.solver import Solver, Stage
from texturist.synthesis.ps.spectrum import step_sizes


@pytest.fixture
def sample(gravel):
    return gravel[:128, :128]


def ps(image, **options):
    return tx.synthesize(image, method="ps", **options)


def distance(first, second, group):
    a, b = (tx.measure(image, "ps").select(group).values for image in (first, second))
    return abs(a - b).max()


def test_the_result_is_a_metamer_and_not_a_copy(gravel):
    sample = gravel[:256, :256]
    image = ps(sample).image
    expected, found = tx.measure(sample, "ps").values, tx.measure(image, "ps").values
    np.testing.assert_allclose(found, expected, atol=5e-3)
    spectra = [np.fft.fft2((x - x.mean()) / x.std()) for x in (sample, image)]
    assert np.fft.ifft2(spectra[0] * spectra[1].conj()).real.max() / sample.size < 0.2


def test_colour_is_matched_jointly(wood):
    result = ps(wood[:, :160], shape=(160, 160))
    assert max(result.errors.values()) < 0.02
    assert set(result.errors) == set(get_args(Group))
    red, green, blue = np.moveaxis(result.image, 2, 0)
    assert np.mean((red >= green) & (green >= blue)) > 0.99  # brown, as the sample is


def test_each_quality_is_closer_than_the_last(sample):
    draft, standard, exact = (ps(sample, quality=q).error for q in ("draft", "standard", "exact"))
    assert draft > 2 * standard > 4 * exact


def test_the_errors_are_those_of_the_returned_image(sample):
    result = ps(sample, quality="draft")
    a, b = (tx.measure(x, "ps").select("cross_orientation").values for x in (sample, result.image))
    assert result.errors["cross_orientation"] == pytest.approx(np.sqrt(np.mean((a - b) ** 2)))
    assert result.errors_of(sample / 2)["magnitude_std"] == pytest.approx(0.5, abs=1e-3)


@pytest.mark.parametrize(("cut", "shape"), [((64, 64), (225, 301)), ((225, 301), (192, 192))])
def test_sizes_need_not_match(gravel, cut, shape):
    assert ps(gravel[: cut[0], : cut[1]], shape=shape).error < 0.02


def test_a_starting_image_keeps_its_layout_and_takes_the_statistics(sample):
    start = tx.read(tx.sample("grass"))[:160, :192]
    result = ps(sample, start=start)
    assert np.corrcoef(result.image.ravel(), start.ravel())[0, 1] > 0.3
    assert result.error < 0.01
    assert ps(sample, start=np.full((128, 128), 0.5)).error < 0.01


@pytest.mark.parametrize("group", ["cross_scale_phase", "lowpass_autocorrelation", "pixels"])
def test_an_omitted_group_is_left_free(brick, group):
    sample = brick[:192, :192]
    whole, partial = ps(sample), ps(sample, omit=[group])
    assert set(whole.errors) - set(partial.errors) == {group}
    assert partial.error < 0.01
    assert distance(partial.image, sample, group) > 5 * distance(whole.image, sample, group)


def test_a_mixture_has_the_weighted_mean_of_the_statistics(sample):
    other = tx.read(tx.sample("grass"))[:128, :160]
    mixed = ps(sample, mix=other, mix_weight=0.25, shape=(192, 192)).image
    a, b, found = (tx.measure(image, "ps").values for image in (sample, other, mixed))
    assert np.linalg.norm(found - (0.75 * a + 0.25 * b)) < 0.05 * np.linalg.norm(a - b)


def test_the_periodic_component_leaves_out_the_false_edge(sample):
    shaded = 0.2 * sample + np.linspace(0.1, 0.7, 128)
    plain, periodic = (ps(shaded, periodic=choice).image for choice in (False, True))
    steepest = [abs(np.diff(image, axis=1)).max() for image in (plain, periodic)]
    assert steepest[1] < 0.5 * steepest[0]


def test_textures_with_empty_bands(stripes, sample):
    assert np.array_equal(ps(np.full((64, 64), 0.25)).image, np.full((64, 64), 0.25))
    power = abs(np.fft.rfft2(ps(np.round(stripes(90) * 255) / 255).image - 0.5)) ** 2
    assert power[0, 16] > 0.98 * power.sum()  # about 0.99, by the processor and the libraries
    red, green, blue = np.moveaxis(ps(sample[..., None] * [1, 0.5, 0]).image, 2, 0)
    np.testing.assert_allclose(green, red / 2, atol=2e-3)
    assert not blue.any()


def test_a_texture_with_nothing_but_the_finest_detail():
    image = ps(np.indices((64, 64)).sum(0) % 2 == 0).image
    assert image.std() == pytest.approx(0.5, abs=0.05)
    assert np.mean(abs(np.diff(image)) > 0.5) > 0.9


def test_progress_can_stop_the_job(sample):
    def stop_half_way(fraction):
        if fraction > 0.5:
            raise TimeoutError

    with pytest.raises(TimeoutError):
        ps(sample, progress=stop_half_way)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"quality": "best"}, "Choose from: draft, standard, exact"),
        ({"omit": ["pixel"]}, "Did you mean 'pixels'"),
        ({"omit": get_args(Group)}, "no statistics"),
        ({"shape": (32, 200)}, "output is 200x32.*scales to 3"),
        ({"shape": (5000, 5000)}, "over the limit"),
        ({"shape": (64, 64), "start": np.zeros((70, 70))}, "starting image is 70x70"),
        ({"mix": tx.sample("wood")}, "Set grey"),
        ({"mix_weight": 2}, "from 0 to 1"),
    ],
)
def test_bad_requests_say_what_to_do(sample, options, message):
    with pytest.raises(tx.TexturistError, match=message):
        ps(sample, **options)


def test_a_batch_is_solved_as_its_images_are_alone(sample, brick):
    jobs = [Job([x[None, :64, :64]], [1], Settings(3), (), (64, 64)) for x in (sample, brick)]
    noise = np.random.default_rng(0).uniform(0.3, 0.6, (1, 64, 64))

    def solve(jobs):
        solver = Solver(SolverPrimitives(), [j.target for j in jobs], np.stack([noise] * len(jobs)))
        sizes = np.stack([step_sizes(job.power, job.shape, job.settings) for job in jobs])
        solver.run(
            sizes, [np.random.default_rng(1) for _ in jobs], Stage(8, 1, 0.3, 4, 4), lambda: None
        )
        return solver.images()

    together = solve(jobs)
    np.testing.assert_allclose(together, np.concatenate([solve([job]) for job in jobs]), atol=1e-4)
    assert abs(together[0] - together[1]).mean() > 0.02


def test_plenoptic_scores_the_default_below_its_own_twenty_steps(gravel):
    plenoptic, torch = pytest.importorskip("plenoptic"), pytest.importorskip("torch")
    target = torch.tensor(gravel[:128, :128])[None, None]
    model = plenoptic.models.PortillaSimoncelli((128, 128))
    loss = plenoptic.loss.portilla_simoncelli_loss_factory(model, target)
    torch.manual_seed(0)
    theirs = plenoptic.Metamer(target, model, loss_function=loss)
    recipe = {"max_iter": 10, "max_eval": 10, "lr": 1, "line_search_fn": "strong_wolfe"}
    theirs.setup(optimizer=torch.optim.LBFGS, optimizer_kwargs=recipe)
    theirs.synthesize(20)
    ours = torch.tensor(ps(gravel[:128, :128]).image)[None, None]
    assert loss(model(ours), model(target)) < loss(model(theirs.metamer), model(target))


def test_a_spectrum_is_carried_over_to_a_very_long_output(gravel):
    from texturist.descriptors.ps.layout import Settings
    from texturist.synthesis.ps.spectrum import smoothed_power

    planes = gravel[None, :64, :64]
    short, long = (smoothed_power(planes, np.eye(1), (64, n), Settings()) for n in (64, 70_400))
    np.testing.assert_allclose(long[..., ::1100], short, rtol=1e-4)


def test_a_thin_image_is_never_reduced_below_its_least_side(gravel):
    thin = np.tile(gravel[:64], (1, 2))
    assert tx.measure(thin, "ps", working_size=64).to_dict() == tx.measure(thin, "ps").to_dict()
