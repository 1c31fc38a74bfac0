"""The GPU's code path. Without a GPU, its tensors live on the CPU, and graphs are not captured."""

from pathlib import Path

import numpy as np
import pytest

import texturist as tx
from texturist.descriptors.ps import devices
from texturist.descriptors.ps.layout import Settings
from texturist.descriptors.ps.model import Model
from texturist.descriptors.ps.primitives import Primitives
from texturist.images.pixels import as_planes
from texturist.synthesis.ps import schedule
from texturist.synthesis.ps.solver import Solver, Stage
from texturist.synthesis.ps.target import target_of

torch = pytest.importorskip("torch", reason="run 'make peers'")
from torch.utils._python_dispatch import TorchDispatchMode  # noqa: E402

from texturist.synthesis.ps.tensors import TensorSolverPrimitives  # noqa: E402

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"


@pytest.fixture
def on_tensors(monkeypatch):
    monkeypatch.setattr(devices, "tensor_device", {"cuda": DEVICE}.get)


@pytest.fixture
def batches(monkeypatch):
    sizes, original = [], schedule._fit_alike
    monkeypatch.setattr(
        schedule, "_fit_alike", lambda r, *rest: sizes.append(len(r)) or original(r, *rest)
    )
    return sizes


@pytest.mark.skipif(DEVICE == "cuda", reason="there is a GPU")
def test_asking_for_a_gpu_that_is_not_there(gravel):
    for call in (tx.measure, tx.synthesize):
        with pytest.raises(tx.TexturistError, match="no CUDA GPU"):
            call(gravel, "ps", device="cuda")


@pytest.mark.parametrize(
    ("shape", "settings"),
    [
        ((2, 1, 64, 96), Settings()),
        ((1, 1, 75, 67), Settings()),
        ((2, 3, 50, 41), Settings(2, 3, 5)),
    ],
)
def test_statistics_and_gradient_equal_the_cpus(shape, settings, gravel):
    generator = np.random.default_rng(0)
    images = (
        gravel.ravel()[: np.prod(shape)].reshape(shape) + generator.random(shape, np.float32) / 9
    )
    basis, found = np.eye(shape[1]) + generator.random((shape[0], shape[1], shape[1])) / 4, []
    for ops in (Primitives(), TensorSolverPrimitives(DEVICE)):
        model = Model(ops, shape, settings, basis)
        model.images[:] = ops.xp.asarray(images)
        values = model.statistics(moments := model.forward())
        weights = ops.xp.asarray(np.random.default_rng(1).normal(size=values.shape))
        gradient = model.backward(model.moment_weights(moments, weights, 1e-13))
        found.append([ops.to_host(each) for each in (values, gradient)])
    (values, gradient), (tensor_values, tensor_gradient) = found
    np.testing.assert_allclose(tensor_values, values, rtol=1e-4, atol=2e-5)
    assert np.linalg.norm(tensor_gradient - gradient) < 2e-4 * np.linalg.norm(gradient)


def test_measuring_on_a_device(on_tensors, wood):
    there, here = (tx.measure(wood, "ps", device=device).values for device in ("cuda", "cpu"))
    np.testing.assert_allclose(there, here, rtol=1e-3, atol=2e-4)


def test_a_mixed_batch_is_as_good_as_each_on_the_cpu(on_tensors, batches, gravel, brick, wood):
    samples = [gravel[:64, :64], wood[:64, :64], brick[:64, :64], np.full((64, 64), 0.5)]
    there = tx.metamers(samples, [1, 2], quality="draft", device="cuda")
    assert batches == [4, 2]
    here = tx.metamers(samples, [1, 2], quality="draft")
    np.testing.assert_array_equal(
        here[2][1].image, tx.synthesize(samples[2], "ps", seed=2, quality="draft").image
    )
    errors = np.array([[each.error for row in made[:3] for each in row] for made in (there, here)])
    assert np.exp(np.log(errors[0] / errors[1]).mean()) == pytest.approx(1, abs=0.25)
    assert (there[3][0].image == 0.5).all()


def test_files_are_made_as_one_batch_past_a_bad_one(on_tensors, batches, gravel):
    for number in range(3):
        tx.write(f"in/{number}.png", gravel[64 * number :][:64, :64])
    Path("in/1b.png").write_text("not an image")
    with tx.threads(1):
        made = tx.synthesize_files("in", "out", "ps", count=2, quality="draft", device="cuda")
    assert batches == [6]
    assert [bool(row["problem"]) for row in made.rows] == [False] * 4 + [True] * 2 + [False] * 2
    assert max(row.get("error", 0) for row in made.rows) < 0.2


class Replayable(TensorSolverPrimitives):
    """As a CUDA graph does, records each operation with its very tensors, to run again."""

    def repeat(self, step, count, period, tick):
        tape = []

        class Recording(TorchDispatchMode):
            def __torch_dispatch__(self, operation, types, arguments=(), keywords=None):
                banned = "_local_scalar_dense", "nonzero", "bincount", "index_add"
                assert not any(name in str(operation) for name in banned), "it needs the host"
                result = operation(*arguments, **keywords or {})
                assert "lift_fresh" not in str(operation) or result.ndim == 0, "it is from the host"
                tape.append((operation, arguments, keywords or {}, result))
                return result

        step()
        with Recording():
            for _ in range(period):
                step()
        for _ in range((count - 1) // period - 1):
            for operation, arguments, keywords, result in tape:
                fresh = operation(*arguments, **keywords)
                if not (operation.is_view or operation._schema.is_mutable):
                    result.copy_(fresh)


@pytest.mark.parametrize("colour", [False, True])
def test_steps_need_no_host_and_can_be_replayed(colour, gravel, wood):
    planes, results = as_planes((wood if colour else gravel)[:32, :32]), []
    target = target_of([planes], [1], Settings(2), ())
    for ops in (TensorSolverPrimitives("cpu"), Replayable("cpu")):
        solver = Solver(ops, [target], np.random.default_rng(0).permuted(planes, axis=2)[None])
        sizes = np.full((1, len(planes), 32, 17), 0.05, np.float32)
        solver.run(sizes, [np.random.default_rng(0)], Stage(4, 1, 0.3, 19, 0), lambda: None)
        results.append(solver.images())
    np.testing.assert_allclose(*results, atol=1e-6)


def test_no_tensor_strays_to_another_device(wood):
    """PyTorch's device "meta" holds no values, and refuses to mix with the CPU's tensors."""
    planes = as_planes(wood[:32, :32])
    solver = Solver(
        TensorSolverPrimitives("meta"), [target_of([planes], [1], Settings(2), ())], planes[None]
    )
    ticks, sizes = [], np.ones((1, 3, 32, 17), np.float32)
    solver.run(sizes, [np.random.default_rng(0)], Stage(2, 1, 0.3, 1, 1), lambda: ticks.append(1))
    assert len(ticks) == 4


@pytest.mark.parametrize("colour", [False, True])
def test_the_loss_has_the_gradient_of_its_value_and_trains(colour, gravel, wood):
    picture = wood if colour else gravel
    loss = tx.ps_loss(picture[:64, :64], scales=3)
    both = np.array([as_planes(picture[:64, :64]), as_planes(picture[50:114, 99:163])])
    images = torch.tensor(both, device=DEVICE, requires_grad=True)
    values = loss(images)
    assert values[0] < 1e-8 < 1e-3 < values[1]
    first, second = (torch.autograd.grad(values[1], images, retain_graph=True)[0] for _ in range(2))
    assert torch.equal(first, second)
    step = 2e-4 * first / first.abs().max()
    change = (loss(images + step)[1] - loss(images - step)[1]).item() / 2
    assert change == pytest.approx((first * step).sum().item(), rel=0.02)
    optimiser = torch.optim.Adam([images], 2e-3)
    for _ in range(40):
        optimiser.zero_grad()
        loss(images)[1].backward()
        optimiser.step()
    assert loss(images)[1] < values[1] / 3
    with pytest.raises(tx.TexturistError, match="shape"):
        loss(images[0])
