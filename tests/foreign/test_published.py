"""The networks of Brevitas, FINN and BNN-PYNQ in ../shared/data/qonnx, against their expected outputs."""

import csv
import sys
import unittest
from pathlib import Path

import numpy as np
from networks import DATA, Case, Network, Values, indices

SKIPPED = 77
CNV = DATA / "bnn-pynq-cnv-w1a1"


def rows_of(file: Path) -> list[dict[str, str]]:
    return list(csv.DictReader(file.read_text().splitlines()))


def scores_in(rows: list[dict[str, str]]) -> Values:
    return np.array([[float(row[f"score{i}"]) for i in range(10)] for row in rows])


def parameters(layer: dict[str, str]) -> tuple[Values, Values]:
    """The bits of each output's weights, and its threshold. Outputs are dealt in turn to the processing elements."""
    outputs, elements, simd = int(layer["outputs"]), int(layer["pe"]), int(layer["simd"])

    def words(kind: str) -> Values:
        files = [CNV / f"params/{layer['layer']}-{element}-{kind}.bin" for element in range(elements)]
        dealt = [np.fromfile(file, "<i8").reshape(outputs // elements, -1) for file in files]
        return np.stack(dealt, 1).reshape(outputs, -1)

    bits = (words("weights")[..., None] >> np.arange(simd)) & 1
    return bits.reshape(outputs, -1).astype(float), words("thres").astype(float) if layer["layer"] != "8" else np.zeros(
        0
    )


def cnv_network() -> Network:
    """In FINN's operators. Its hardware fires above a threshold, and MultiThreshold from one."""
    net = Network(1, 32, 32, 3).then("Mul", 2).then("Sub", 1).then("Mul", 128).then("Add", 0.5)
    net.then("Quant", 1, 0, 8, signed=1, narrow=0, rounding_mode="FLOOR")
    for layer in rows_of(CNV / "layers.csv"):
        bits, thresholds = parameters(layer)
        if layer["kind"] == "conv3x3":
            net.then("Im2Col", kernel_size=[3, 3], stride=[1, 1])
        else:
            net.then("Reshape", indices(1, -1))
        if layer["layer"] == "0":
            net.then("MatMul", 2 * bits.T - 1).then("Mul", 2)
        elif layer["layer"] == "8":
            return net.then("XnorPopcountMatMul", bits[:10].T)
        else:
            net.then("XnorPopcountMatMul", bits.T)
        net.then("MultiThreshold", thresholds + 1, out_dtype="BINARY", data_layout="NHWC")
        if layer["then"]:
            net.then("MaxPoolNHWC", kernel_shape=[2, 2], strides=[2, 2])
    raise AssertionError("layers.csv has no layer 8")


class Published(Case):
    def test_brevitas_digits(self) -> None:
        for name, engines in {"TFC_1W1A.onnx": ("cpu", "gpu", "fpga-sim"), "TFC_1W2A.onnx": ("cpu",)}.items():
            file = DATA / "tfc" / name
            rows = [row for row in rows_of(DATA / "tfc/expected.csv") if row["model"] == name]
            scale = self.answer("model", "info", file)["score_scale"]
            for engine in engines:
                scores = self.scores(file, [DATA / "tfc" / row["input"] for row in rows], "--engine", engine)
                self.assertEqual([*scores.argmax(1)], [int(row["predicted"]) for row in rows])
                np.testing.assert_allclose(scores * scale, scores_in(rows), atol=1e-4)

    def test_finns_digits(self) -> None:
        folder = DATA / "finn-multithreshold"
        digits = np.load(folder / "input.npy").astype(np.uint8).transpose(0, 2, 3, 1).repeat(3, -1)
        scores = self.scores(folder / "model.onnx", self.photos(digits))
        np.testing.assert_array_equal(scores.argmax(1), np.load(folder / "expected_output.npy").ravel())

    def test_bnn_pynq_gives_the_scores_of_its_fpga(self) -> None:
        file = self.save(cnv_network().model(classes=(CNV / "params/classes.txt").read_text().split()))
        rows = rows_of(CNV / "expected.csv")
        self.assertEqual(sum(row["scores_from"] == "published" for row in rows), 4)
        for engine in ("cpu", "fpga-sim"):
            scores = self.scores(file, [CNV / row["input"] for row in rows], "--engine", engine)
            np.testing.assert_array_equal(scores, scores_in(rows))


if __name__ == "__main__":
    if not DATA.is_dir():
        print("skipped: ../shared/data is not here")
        sys.exit(SKIPPED)
    unittest.main(verbosity=2)
