"""Saves y = x W + b with the onnx package's default IR version and opset, and external weights."""

from pathlib import Path

import numpy as np
import onnx
from onnx import helper, numpy_helper

DIRECTORY = (
    Path(__file__).resolve().parents[2] / "bundles/cuspid.external/src_test/cuspid/external/linear"
)


def main() -> None:
    weights = numpy_helper.from_array(np.array([[1, 2], [3, 4], [5, 6]], np.float32), "W")
    bias = numpy_helper.from_array(np.array([10, 20], np.float32), "b")
    graph = helper.make_graph(
        [helper.make_node("Gemm", ["x", "W", "b"], ["y"])],
        "linear",
        [helper.make_tensor_value_info("x", onnx.TensorProto.FLOAT, [1, 3])],
        [helper.make_tensor_value_info("y", onnx.TensorProto.FLOAT, [1, 2])],
        [weights, bias],
    )
    DIRECTORY.mkdir(exist_ok=True)
    (DIRECTORY / "weights.bin").unlink(missing_ok=True)
    onnx.save(
        helper.make_model(graph),
        DIRECTORY / "model.onnx",
        save_as_external_data=True,
        location="weights.bin",
        size_threshold=0,
    )


if __name__ == "__main__":
    main()
