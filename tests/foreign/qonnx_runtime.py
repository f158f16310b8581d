"""Runs a QONNX file in floats, on ONNX's reference evaluator, with the operators as QONNX's documentation has them."""

from collections.abc import Callable
from typing import Any

import numpy as np
import onnx
from networks import QONNX, Values
from numpy.lib.stride_tricks import sliding_window_view
from onnx.reference import ReferenceEvaluator
from onnx.reference.op_run import OpRun


def bipolar_quant(x: Values, scale: Values) -> Values:
    return np.where(x >= 0, scale, -scale)


def quant(x: Values, scale: Values, zero: Values, bits: Values, signed: int, narrow: int, rounding_mode: str) -> Values:
    y = x / scale + zero
    lowest, highest = (narrow - 2 ** (bits - 1), 2 ** (bits - 1) - 1) if signed else (0, 2**bits - 1 - narrow)
    y = np.clip(y, lowest, highest)
    levels = {"ROUND": np.round(y), "FLOOR": np.floor(y), "HALF_UP": np.sign(y) * np.floor(np.abs(y) + 0.5)}
    whole = np.where(y >= 0, 1, -1) if signed and bits == 1 else levels[rounding_mode.upper()]
    return np.asarray((whole.astype(np.float32) - zero) * scale)


def multi_threshold(
    x: Values, thresholds: Values, out_dtype: str, out_scale: float = 1, out_bias: float = 0, data_layout: str = "NCHW"
) -> Values:
    assert out_dtype
    axis = -1 if data_layout.endswith("C") else 1
    passed = (np.moveaxis(x, axis, -1)[..., None] >= thresholds).sum(-1)
    return np.asarray(np.moveaxis(passed, -1, axis) * out_scale + out_bias)


def xnor_popcount(x: Values, weights: Values) -> Values:
    return np.asarray((x[..., None] == weights).sum(-2))


def im2col(x: Values, kernel_size: list[int], stride: list[int]) -> Values:
    windows = np.moveaxis(sliding_window_view(x, kernel_size, (1, 2))[:, :: stride[0], :: stride[1]], 3, -1)
    return windows.reshape(*windows.shape[:3], -1)


def max_pool_nhwc(x: Values, kernel_shape: list[int], strides: list[int]) -> Values:
    return np.asarray(sliding_window_view(x, kernel_shape, (1, 2))[:, :: strides[0], :: strides[1]].max((-2, -1)))


def operator(name: str, function: Callable[..., Values]) -> type[OpRun]:
    def run(_: OpRun, *inputs: Values, **attributes: object) -> tuple[Values]:
        return (function(*inputs, **attributes).astype(np.float32),)

    return type(name, (OpRun,), {"op_domain": QONNX, "_run": run})


OPERATORS = [
    operator("BipolarQuant", bipolar_quant),
    operator("Quant", quant),
    operator("IntQuant", quant),
    operator("MultiThreshold", multi_threshold),
    operator("XnorPopcountMatMul", xnor_popcount),
    operator("Im2Col", im2col),
    operator("MaxPoolNHWC", max_pool_nhwc),
]


def outputs(model: onnx.ModelProto, inputs: Values) -> Values:
    """A row for each picture."""
    evaluator = ReferenceEvaluator(model, new_ops=OPERATORS)
    runs: list[Any] = [evaluator.run(None, {"image": each[None].astype(np.float32)}) for each in inputs]
    return np.array([run[0].ravel() for run in runs])
