"""What the tests of other people's networks share: building ONNX files, and running weedscope on them."""

import json
import os
import struct
import subprocess
import tempfile
import unittest
import zlib
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import ArrayLike, NDArray
from onnx import helper, numpy_helper

PROGRAMS = Path(os.environ["WEEDSCOPE_PROGRAMS"])
DATA = Path(__file__).resolve().parents[3] / "shared/data/qonnx"
QONNX = "qonnx.custom_op.general"
QONNX_OPERATORS = {"BipolarQuant", "Quant", "IntQuant", "MultiThreshold", "XnorPopcountMatMul", "Im2Col", "MaxPoolNHWC"}

Pixels = NDArray[np.uint8]
Values = NDArray[Any]


class Network:
    """A chain of nodes. An operand is a tensor's name, or values; those given as np.int64 stay so."""

    def __init__(self, *shape: int | str, seed: int = 1) -> None:
        self.shape = shape
        self.random = np.random.default_rng(seed)
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []
        self.latest = "image"

    def name(self, operand: str | ArrayLike) -> str:
        if isinstance(operand, str):
            return operand
        is_index = isinstance(operand, np.ndarray | np.int64) and operand.dtype == np.int64
        values = np.asarray(operand, np.int64 if is_index else np.float32)
        self.constants.append(numpy_helper.from_array(values, f"constant{len(self.constants)}"))
        return self.constants[-1].name

    def aside(self, operator: str, *operands: str | ArrayLike, **attributes: object) -> str:
        name = f"{operator}{len(self.nodes)}"
        domain = QONNX if operator in QONNX_OPERATORS else ""
        inputs = [self.name(operand) for operand in operands]
        self.nodes.append(helper.make_node(operator, inputs, [name], name, domain=domain))
        self.nodes[-1].attribute.extend(helper.make_attribute(key, value) for key, value in attributes.items())
        return name

    def then(self, operator: str, *operands: str | ArrayLike, **attributes: object) -> "Network":
        self.latest = self.aside(operator, self.latest, *operands, **attributes)
        return self

    def normal(self, *shape: int, deviation: float = 1) -> Values:
        return self.random.normal(0, deviation, shape)

    def model(self, opset: int = 15, **metadata: object) -> onnx.ModelProto:
        graph = helper.make_graph(
            self.nodes,
            "test",
            [helper.make_tensor_value_info("image", onnx.TensorProto.FLOAT, self.shape)],
            [helper.make_tensor_value_info(self.latest, onnx.TensorProto.FLOAT, None)],
            self.constants,
        )
        opsets = [helper.make_opsetid("", opset), helper.make_opsetid(QONNX, 1)]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=8)
        helper.set_model_props(model, {k: v if isinstance(v, str) else json.dumps(v) for k, v in metadata.items()})
        return model


def indices(*values: int) -> Values:
    return np.array(values, np.int64)


def noise(height: int, width: int, count: int = 12, grey: bool = False) -> Pixels:
    """Pictures of different brightness and contrast, the last two white and black."""
    random = np.random.default_rng(7)
    grain = random.normal(0, 1, (count, height, width, 1 if grey else 3)) * random.uniform(20, 120, (count, 1, 1, 1))
    pixels = np.clip(grain + random.uniform(70, 180, (count, 1, 1, 1)), 0, 255).astype(np.uint8)
    pixels[-2:] = np.array([255, 0]).reshape(2, 1, 1, 1)
    return np.broadcast_to(pixels, (count, height, width, 3))


def png(picture: Pixels) -> bytes:
    def chunk(body: bytes) -> bytes:
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    header = struct.pack(">IIBBBBB", picture.shape[1], picture.shape[0], 8, 2, 0, 0, 0)
    rows = zlib.compress(b"".join(b"\0" + row.tobytes() for row in picture))
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR" + header) + chunk(b"IDAT" + rows) + chunk(b"IEND")


class Case(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def save(self, model: onnx.ModelProto, name: str = "theirs") -> Path:
        onnx.save(model, self.folder / f"{name}.onnx")
        return self.folder / f"{name}.onnx"

    def photos(self, pixels: Pixels) -> list[Path]:
        files = [self.folder / f"{number:03}.png" for number in range(len(pixels))]
        for file, picture in zip(files, pixels, strict=True):
            file.write_bytes(png(picture))
        return files

    def attempt(self, *arguments: str | Path, program: str = "weedscope") -> subprocess.CompletedProcess[str]:
        return subprocess.run([PROGRAMS / program, *arguments], capture_output=True, text=True, timeout=600)

    def answer(self, *arguments: str | Path) -> dict[str, Any]:
        done = self.attempt(*arguments, "--format", "json")
        self.assertEqual(done.returncode, 0, done.stderr)
        return dict(json.loads(done.stdout))

    def refuses(self, reason: str, *arguments: str | Path, program: str = "weedscope") -> None:
        done = self.attempt(*arguments, program=program)
        self.assertEqual(done.returncode, 2, done.stderr)
        self.assertIn(reason, done.stderr)

    def scores(self, model: Path, photos: list[Path], *options: str | Path) -> Values:
        results = self.answer("classify", *photos, "--model", model, *options)["results"]
        by_file = {Path(result["file"]).name: result["scores"] for result in results}
        return np.array([by_file[photo.name] for photo in photos])
