"""Running any layer of a `.keras` or `.onnx` file."""

import difflib
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from chessatlas.errors import UserError

Run = Callable[[Any], Any]


class Graph(Protocol):
    input_shape: tuple[int | None, ...]
    """Without the batch."""

    def runner(self, layer: str) -> Run:
        """From a batch of inputs to the layer's output."""

    def shuffle_weights(self, rng: np.random.Generator) -> None:
        """Within each kernel, which keeps its scale and undoes its training."""

    def save(self, folder: Path) -> None: ...


def open_graph(path: Path) -> Graph:
    return OnnxGraph(path) if path.suffix.lower() == ".onnx" else KerasGraph(path)


def _unreadable(path: Path, error: Exception) -> UserError:
    return UserError(f"{path.name} cannot be loaded: {' '.join(str(error).split())[:240]}")


def _no_layer(path: Path, layer: str, known: Iterable[str]) -> UserError:
    names = list(known)
    shown = names if len(names) <= 12 else difflib.get_close_matches(layer, names, 12, cutoff=0)
    return UserError(f"{path.name} has no layer {layer!r}. It has {', '.join(shown)}.")


def _only_input(path: Path, inputs: list[Any]) -> Any:
    if len(inputs) != 1:
        raise UserError(f"{path.name} should have one input, and has {len(inputs)}.")
    return inputs[0]


def _shuffled(weights: Any, rng: np.random.Generator) -> Any:
    is_kernel = weights.dtype.kind == "f" and sum(side > 1 for side in weights.shape) > 1
    return rng.permutation(weights.ravel()).reshape(weights.shape) if is_kernel else weights


class KerasGraph:
    def __init__(self, path: Path) -> None:
        import keras

        try:
            self._model = keras.saving.load_model(path, compile=False, safe_mode=True)
            inputs = self._model.inputs
        except Exception as error:
            if "Lambda" in str(error):
                raise UserError(
                    f"{path.name} has a Lambda layer, whose code Keras's safe mode will not load. "
                    "Use built-in layers, or export the model as ONNX."
                ) from None
            raise _unreadable(path, error) from None
        self._path, self.input_shape = path, tuple(_only_input(path, inputs).shape[1:])

    def runner(self, layer: str) -> Run:
        import keras

        if layer not in (names := [own.name for own in self._model.layers]):
            raise _no_layer(self._path, layer, names)
        # A layer that a Sequential model has built twice has an output for each time.
        for node in reversed(self._model.get_layer(layer)._inbound_nodes):
            try:
                part = keras.Model(self._model.inputs[0], node.output_tensors[0])
            except ValueError:
                continue
            return part.predict_on_batch  # type: ignore[no-any-return]
        raise UserError(f"{self._path.name}: the layer {layer!r} does not follow from the input.")

    def shuffle_weights(self, rng: np.random.Generator) -> None:
        self._model.set_weights([_shuffled(w, rng) for w in self._model.get_weights()])

    def save(self, folder: Path) -> None:
        (folder / "imported.keras").write_bytes(self._path.read_bytes())


class OnnxGraph:
    def __init__(self, path: Path) -> None:
        import onnx

        try:
            self._model, self._path = onnx.load(path), path
        except Exception as error:
            raise _unreadable(path, error) from None
        graph = self._model.graph
        weights = {tensor.name for tensor in graph.initializer}
        self._input = _only_input(path, [own for own in graph.input if own.name not in weights])
        tensor = self._input.type.tensor_type
        self._type = onnx.helper.tensor_dtype_to_np_dtype(tensor.elem_type)
        self._batch, *shape = (side.dim_value or None for side in tensor.shape.dim)
        self.input_shape = tuple(shape)

    def runner(self, layer: str) -> Run:
        import onnx
        import onnxruntime

        nodes = self._model.graph.node
        outputs = {name: node.output[0] for node in nodes for name in (node.name, node.output[0])}
        if layer not in outputs:
            raise _no_layer(self._path, layer, (node.output[0] for node in nodes))
        del self._model.graph.output[:]
        self._model.graph.output.append(onnx.ValueInfoProto(name=outputs[layer]))
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, 3
        try:
            session = onnxruntime.InferenceSession(self._model.SerializeToString(), options)
        except Exception as error:
            raise _unreadable(self._path, error) from None

        def run(inputs: Any) -> Any:
            # Many exported networks take only batches of the size that they were traced with.
            size = self._batch or len(inputs)
            filled = np.resize(inputs, (len(inputs) + -len(inputs) % size, *inputs.shape[1:]))
            parts = np.split(filled.astype(self._type), len(filled) // size)
            results = [session.run(None, {self._input.name: part})[0] for part in parts]
            return np.concatenate(results)[: len(inputs)]

        return run

    def shuffle_weights(self, rng: np.random.Generator) -> None:
        from onnx import numpy_helper

        constants = [
            a.t
            for n in self._model.graph.node
            if n.op_type == "Constant"
            for a in n.attribute
            if a.HasField("t")
        ]
        for tensor in (*self._model.graph.initializer, *constants):
            weights = _shuffled(numpy_helper.to_array(tensor), rng)
            tensor.CopyFrom(numpy_helper.from_array(weights, tensor.name))

    def save(self, folder: Path) -> None:
        import onnx

        onnx.save(onnx.load(self._path), folder / "imported.onnx")
