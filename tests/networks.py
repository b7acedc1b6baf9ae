"""Networks built without this package, as its users' are."""

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

ENCODER = '''
import numpy as np

def encode(board):
    """Channels first, with the eighth rank on top, and a plane of ones."""
    planes = np.zeros((13, 8, 8))
    planes[12] = 1
    for square, piece in board.piece_map().items():
        planes["PNBRQKpnbrqk".index(piece.symbol()), 7 - square // 8, square % 8] = 1
    return planes
'''


def save_onnx(path):
    """Padded and residual, for batches of 50 only. Its first feature is a white pawn with a black
    one right in front of it."""
    rng = np.random.default_rng(0)
    weights = {"stem": rng.normal(size=(4, 13, 3, 3)), "far": rng.normal(size=(4, 4, 7, 7))}
    weights["stem"][0] = 0
    weights["stem"][0, [0, 6, 12], [1, 0, 1], 1] = 1, 1, -1
    nodes = [
        helper.make_node("Conv", ["planes", "stem"], ["convolved"], pads=[1] * 4),
        helper.make_node("Relu", ["convolved"], ["features"], name="/stem/Relu"),
        helper.make_node("Conv", ["features", "far"], ["further"], pads=[3] * 4),
        helper.make_node("Add", ["features", "further"], ["sum"]),
        helper.make_node("ReduceMean", ["sum"], ["value"], axes=[1, 2, 3], keepdims=0),
    ]
    graph = helper.make_graph(
        nodes,
        "theirs",
        [helper.make_tensor_value_info("planes", TensorProto.FLOAT, [50, 13, 8, 8])],
        [helper.make_tensor_value_info("value", TensorProto.FLOAT, [50])],
        [numpy_helper.from_array(array.astype("f4"), name) for name, array in weights.items()],
    )
    onnx.save(
        helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 13)]), path
    )
