from dataclasses import replace

import keras
import numpy as np
import pytest
import tensorflow as tf

from chessatlas.board.planes import OTHER_COLOUR, to_planes
from chessatlas.errors import UserError
from chessatlas.models import device, export, training
from chessatlas.models.build import predict, stack, with_sigmoid
from chessatlas.models.layout import Layout
from chessatlas.models.loop import best_point
from chessatlas.models.muon import orthogonalise
from chessatlas.models.products import through
from chessatlas.models.training import Examples, mask_noise, new_autoencoder, train
from helpers import recipe, sample_boards

FAST, THESIS = recipe("fast"), recipe("thesis")
SMALL = "3x3-21|3x3-46|relu_sigmoid"


def build(layout, chosen=FAST):
    return with_sigmoid(new_autoencoder(Layout.parse(layout), chosen, seed=0).layers)


@pytest.mark.parametrize(
    ("layout", "weights"),
    [("3x3-60|3x3-140|2x2-225|relu_sigmoid", 416_797), ("3x3-21|3x3-46|_relu_sigmoid", 22_024)],
)
def test_weight_counts_are_the_thesis(layout, weights):
    assert build(layout).count_params() == weights


def test_the_thesis_example_with_a_dense_layer():
    model = build("3x3-60|2x2-90|2x2-120|2x2-225|250|relu_sigmoid")
    network, boards = export.autoencoder(model), sample_boards()[:3]
    shapes = [network.activations(boards, layer).shape[1:] for layer in network.layers]
    assert shapes == [(6, 6, 60), (5, 5, 90), (4, 4, 120), (3, 3, 225), (1, 1, 250)]
    assert [network.window(layer).size[0] for layer in network.layers] == [3, 4, 5, 6, 8]
    assert model.get_layer("decoder5").units == 2025
    activations = [
        model.get_layer(name).activation.__name__ for name in ("encoder4", "encoder5", "decoder5")
    ]
    assert activations == ["relu", "sigmoid", "relu"]
    code = network.activations(boards, "encoder5")
    decoder = stack(export.halves(model)[1], code.shape[1:])
    np.testing.assert_allclose(decoder(code), predict(model, boards), atol=1e-6)


@pytest.mark.parametrize(
    ("layout", "words"),
    [
        ("5x5-8|5x5-8|relu_sigmoid", "leave only 4x4 squares"),
        ("100|2x2-8|relu_sigmoid", "leave only 1x1 squares"),
        ("3x3-0|relu_sigmoid", "should be a layer"),
        ("3x3-60", "two activations"),
        ("3x3-60|relu_softmax", "'softmax'"),
        ("99999|relu_relu", "limit"),
    ],
)
def test_a_bad_layout_says_what_is_wrong(layout, words):
    with pytest.raises(UserError, match=words):
        Layout.parse(layout)


def fit(chosen, seed=0, held_out=None):
    boards = sample_boards()
    task = new_autoencoder(Layout.parse(SMALL), chosen, seed)
    examples, unseen = (
        Examples(boards[500:], boards[500:]),
        held_out or Examples(boards[:500], boards[:500]),
    )
    curve = train(task, examples, unseen, chosen, seed=seed, device="cpu", label="", points=3)
    return with_sigmoid(task.layers), curve


def test_the_fast_recipe_learns_to_copy_unseen_boards():
    _, curve = fit(replace(FAST, steps=803, batch=64))
    assert (curve[-1]["step"], curve[-1]["positions"]) == (803, 803 * 64)
    assert curve[-1]["exact"] > 0.9


@pytest.mark.parametrize("chosen", [FAST, replace(THESIS, input_noise=0.1)], ids=["fast", "thesis"])
def test_training_is_seeded(chosen):
    first, again, other = (
        fit(replace(chosen, steps=15), seed)[0].get_weights()[0] for seed in (1, 1, 2)
    )
    assert (first == again).all()
    assert (first != other).any()


def test_the_weights_kept_are_those_best_on_validation():
    # Validation wants empty boards, which training first approaches and then leaves.
    held_out = Examples(sample_boards()[:100], np.zeros((100, 64), np.uint8))
    model, curve = fit(replace(FAST, steps=90), held_out=held_out)
    assert best_point(curve) is not curve[-1]
    error = np.square(predict(model, held_out.inputs)).sum((1, 2, 3)).mean()
    assert error == pytest.approx(best_point(curve)["mse_per_board"], rel=1e-4)


def test_a_diverging_loss_is_one_clear_error():
    with pytest.raises(UserError, match="diverged"):
        fit(replace(FAST, steps=9, rate=1e30))


def test_augmentation_flips_half_and_changes_few_squares():
    boards = sample_boards()[: FAST.batch]
    task = new_autoencoder(Layout.parse(SMALL), FAST, 0)
    trainer = training.Trainer(task, Examples(boards, boards), FAST, seed=0, device="cpu")
    changed = np.concatenate(
        [trainer.augment(boards[:, None].astype("int32"))[:, 0] for _ in range(20)]
    )
    expected = boards.copy()
    expected[1::2] = OTHER_COLOUR[boards[1::2].reshape(-1, 8, 8)[:, ::-1].reshape(-1, 64)]
    assert set((changed != np.tile(expected, (20, 1))).sum(1)) == {0, 1, 2}
    assert not to_planes(changed)[:, ::7, :, ::6].any()  # No pawn on a back rank.


def test_the_noise_mask_only_removes_pieces():
    boards = sample_boards()
    noisy = mask_noise(boards, 0.24, np.random.default_rng(0))
    assert ((noisy == boards) | (noisy == 0)).all()
    assert (noisy[boards > 0] == 0).mean() == pytest.approx(0.22, abs=0.01)


@pytest.mark.parametrize("shape", [(40, 12), (12, 40)])
def test_muon_keeps_directions_and_evens_out_their_sizes(shape):
    matrix = np.random.default_rng(0).normal(size=shape).astype("float32")
    left, _, right = np.linalg.svd(matrix, full_matrices=False)
    inner = (
        left.T @ keras.ops.convert_to_numpy(orthogonalise(keras.ops.array(matrix * 1e-6))) @ right.T
    )
    np.testing.assert_allclose(inner, np.eye(12), atol=0.33)


@pytest.mark.parametrize("card", [False, True])
def test_a_missing_or_unusable_gpu_is_said(card, monkeypatch):
    said = []
    monkeypatch.setattr(keras.distribution, "list_devices", lambda: ["cpu:0"])
    monkeypatch.setattr(device, "has_nvidia_card", lambda: card)
    monkeypatch.setattr(device, "say", said.append)
    assert device.choose_device("auto") == "cpu"
    assert len(said) == card
    with pytest.raises(UserError, match="not usable" if card else "there is none"):
        device.choose_device("gpu")


@pytest.mark.parametrize("kind", [keras.layers.Conv2D, keras.layers.Conv2DTranspose])
@pytest.mark.parametrize("size", [(3, 3), (3, 2), (1, 4)])
def test_products_give_the_values_and_gradients_of_keras_convolutions(kind, size):
    keras.utils.set_random_seed(0)
    layer = kind(5, size, activation="sigmoid", bias_initializer="random_normal")
    flow = keras.random.normal((3, 6, 4, 7))
    found = []
    for compute in (layer, lambda given: through(layer, given, batch=3)):
        with tf.GradientTape() as tape:
            tape.watch(flow)
            values = compute(flow)
            loss = tf.reduce_sum(values**3)
        found.append([values, *tape.gradient(loss, [flow, *layer.weights])])
    for theirs, ours in zip(*found, strict=True):
        np.testing.assert_allclose(ours, theirs, atol=1e-4)
