"""QONNX files made here, against a float run of the same file; and our exports, against our own scores."""

import os
import subprocess
import unittest
from collections.abc import Callable

import numpy as np
import onnx
from networks import PROGRAMS, Case, Network, Values, indices, noise
from qonnx_runtime import outputs


class Brevitas(Network):
    """Layers as Brevitas exports them. Scales are powers of two, so that the float run has no rounding of its own."""

    def quantised(
        self, values: str | Values, scale: float | Values, bits: int, signed: int = 1, narrow: int = 0
    ) -> str:
        if bits == 1:
            return self.aside("BipolarQuant", values, scale)
        return self.aside("Quant", values, scale, 0, bits, signed=signed, narrow=narrow, rounding_mode="ROUND")

    def quantise(self, scale: float = 1, bits: int = 1, signed: int = 1, narrow: int = 0) -> "Brevitas":
        self.latest = self.quantised(self.latest, scale, bits, signed, narrow)
        return self

    def weights(self, *shape: int, bits: int = 1) -> str:
        scales = 2.0 ** self.random.integers(0, 2, (shape[0], *[1] * (len(shape) - 1))) / 2 ** (bits - 1)
        return self.quantised(self.normal(*shape), scales, bits)

    def convolve(self, inputs: int, outputs: int, bits: int = 1, **attributes: object) -> "Brevitas":
        self.then("Conv", self.weights(outputs, inputs, 3, 3, bits=bits), **attributes)
        return self

    def normalise(self, channels: int, deviation: float = 4) -> "Brevitas":
        """Gammas of each sign and of zero. Where beta is zero and the mean is whole, a sum can tie."""
        gamma, beta = self.normal(channels), self.normal(channels, deviation=0.3)
        gamma[:2], beta[:2], beta[2::2] = 0, [-0.5, 0.5], 0
        mean = np.round(self.normal(channels, deviation=deviation / 2))
        self.then("BatchNormalization", gamma, beta, mean, np.full(channels, deviation**2))
        return self

    def pool(self) -> "Brevitas":
        self.then("MaxPool", kernel_shape=[2, 2], strides=[2, 2])
        return self

    def dense(self, inputs: int, outputs: int = 10, bits: int = 1) -> "Brevitas":
        batch = self.aside("Gather", self.aside("Shape", self.latest), np.int64(0))
        self.then("Reshape", self.aside("Concat", self.aside("Unsqueeze", batch, indices(0)), indices(-1), axis=0))
        self.then("MatMul", self.aside("Transpose", self.weights(outputs, inputs, bits=bits)))
        return self


def from_bytes(height: int = 10, width: int = 12) -> Brevitas:
    net = Brevitas(1, 3, height, width)
    net.then("Mul", 2).then("Sub", 1)
    return net.quantise(1 / 128, 8)


def binary_network() -> Brevitas:
    net = from_bytes().convolve(3, 16).normalise(16).quantise()
    return (
        net.convolve(16, 9).normalise(9, 12).quantise().pool().dense(9 * 3 * 4, 33).normalise(33).quantise().dense(33)
    )


class Import(Case):
    def agrees(
        self, model: onnx.ModelProto, *options: str, prepare: Callable[[Values], Values] = lambda planes: planes / 255
    ) -> list[str]:
        """Returns the kinds of the layers."""
        file = self.save(model)
        info = self.answer("model", "info", file, *options)
        channels = model.graph.input[0].type.tensor_type.shape.dim[1].dim_value
        height, width = info["input"]
        pixels = noise(height, width, grey=channels == 1)
        expected = outputs(model, prepare(pixels.transpose(0, 3, 1, 2)[:, :channels].astype(np.float32)))
        self.assertGreater(len(np.unique(expected, axis=0)), len(pixels) // 2)
        scores = self.scores(file, self.photos(pixels), *options)
        np.testing.assert_allclose(scores * info["score_scale"], expected, atol=1e-4 * np.abs(expected).max())
        return [layer["kind"] for layer in info["layers"]]

    def test_a_binary_network_stays_binary(self) -> None:
        kinds = self.agrees(binary_network().then("Sub", 0.4).then("Div", 17.8).model())
        self.assertEqual(kinds[1:], ["int8 convolution", "binary convolution", "max pool", *["binary dense"] * 2])

    def test_signs_padded_with_zeros_or_ones(self) -> None:
        net = from_bytes(5, 7).convolve(3, 8, pads=[1, 1, 1, 1]).normalise(8).quantise(0.5)
        net.convolve(8, 8, pads=[1, 0, 1, 2]).normalise(8).quantise().then("Pad", indices(0, 0, 1, 1, 0, 0, 1, 1), 1)
        net.convolve(8, 8, strides=[2, 2]).normalise(8).quantise().convolve(8, 8, auto_pad="SAME_UPPER")
        kinds = self.agrees(net.normalise(8).quantise().dense(8 * 3 * 4).model())
        self.assertEqual(kinds[2:5], ["int8 convolution", "binary convolution", "int8 convolution"])

    def test_pools_before_a_negative_gamma_and_after_one(self) -> None:
        net = from_bytes(14, 14).convolve(3, 12).pool().normalise(12).quantise().convolve(12, 12, pads=[1, 1, 1, 1])
        net.normalise(12, 10).quantise().then("Mul", np.resize([1.0, -1.0], (12, 1, 1)))
        self.agrees(net.pool().dense(12 * 9).model())

    def test_several_bits(self) -> None:
        net = from_bytes().convolve(3, 8, bits=8).normalise(8, 2).quantise(1, 2, narrow=1).convolve(8, 8, bits=2)
        net.normalise(8).then("Relu")
        net.quantise(0.125, 4, signed=0).then("AveragePool", kernel_shape=[2, 2], strides=[2, 2])
        net.then("IntQuant", 0.25, 3, 4, signed=0, narrow=1, rounding_mode="half_up").then("Flatten")
        net.then("Gemm", net.weights(10, 8 * 3 * 4, bits=4), net.normal(10), transB=1, alpha=0.3)
        self.agrees(net.model())

    def test_a_few_uneven_thresholds(self) -> None:
        net = from_bytes(5, 5).convolve(3, 4)
        net.then("MultiThreshold", [[-1, -0.9, 2]], out_dtype="INT2", out_bias=-2.0)
        self.agrees(net.dense(4 * 9).model())

    def test_finns_streamlined_operators(self) -> None:
        net = Network(1, 3, 8, 8).then("Transpose", perm=[0, 2, 3, 1])
        bits = {"out_dtype": "BINARY", "data_layout": "NHWC"}
        net.then("MultiThreshold", [[0.4], [0.5], [0.6]], **bits).then("Im2Col", kernel_size=[3, 3], stride=[1, 1])
        net.then("XnorPopcountMatMul", net.normal(27, 7) > 0)
        net.then("MultiThreshold", 16 + np.round(net.normal(7, 1)), **bits)
        net.then("MaxPoolNHWC", kernel_shape=[2, 2], strides=[2, 2]).then("Reshape", indices(1, -1))
        model = net.then("XnorPopcountMatMul", net.normal(63, 5) > 0).model()
        self.assertEqual(self.agrees(model), ["binary convolution", "max pool", "binary dense"])
        self.assertEqual(self.answer("model", "info", self.save(model))["score_scale"], 1)

    def test_what_is_assumed_stated_or_said_by_the_file(self) -> None:
        net = Brevitas(1, 1, 6, 6)
        net.then("Sub", 0.5)
        grey = net.quantise().dense(36)
        self.agrees(grey.model())
        assumed = self.answer("model", "info", self.save(grey.model()))["assumed"]
        self.assertEqual(set(assumed), {"pixels", "colour", "classes"})
        self.assertIn("pixel/255", assumed["pixels"])
        self.agrees(grey.model(pixel_mean=[0] * 3, pixel_deviation=[200] * 3), prepare=lambda planes: planes / 200)

        colour = Brevitas(1, 3, 5, 5).quantise(1 / 32, 8).convolve(3, 4, pads=[1, 1, 1, 1]).quantise().dense(100)
        mean, deviation = np.array([[100, 120, 90], [50, 64, 70]], np.float32)[..., None, None]
        stated = "bgr:100,120,90/50,64,70"
        self.agrees(colour.model(), "--normalise", stated, prepare=lambda p: (p[:, ::-1] - mean) / deviation)

    def test_a_board_is_sent_the_conversion(self) -> None:
        file, photos, token = self.save(binary_network().model()), self.photos(noise(10, 12)), self.folder / "token"
        token.write_text("0123456789abcdef" * 2)
        token.chmod(0o600)
        command = [str(PROGRAMS / "weedscope-board"), "--listen", "127.0.0.1:0", "--token-file", str(token)]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as board:
            try:
                assert board.stdout
                address = board.stdout.readline().strip()
                served = self.scores(file, photos, "--normalise", "2/250", "--engine", address, "--token-file", token)
            finally:
                board.terminate()
        np.testing.assert_array_equal(served, self.scores(file, photos, "--normalise", "2/250"))

    def test_the_rest_is_refused_by_operator_or_shape(self) -> None:
        def signs() -> Brevitas:
            return from_bytes(4, 4).convolve(3, 4).quantise()

        branching = signs()
        uneven = from_bytes().convolve(3, 4).then("MultiThreshold", [np.arange(31) ** 2 / 100], out_dtype="UINT5")
        for reason, net in {
            "the operator Sigmoid": signs().then("Sigmoid"),
            "(Add): it joins": branching.then("Add", branching.latest),
            "without a quantiser": from_bytes().convolve(3, 4).convolve(4, 4),
            "not whole multiples": signs().then("Conv", signs().normal(4, 4, 2, 2)),
            "dilations": from_bytes().convolve(3, 4, dilations=[2, 2]),
            "the limit is 256": from_bytes(4, 4).convolve(3, 4).quantise(1, 16).dense(16),
            "too uneven": uneven.then("Flatten").then("MatMul", np.ones((320, 2))),
            "[15, 10] do not suit [1, 16]": signs().dense(15),
            "output has the shape [1, 4, 2, 2]": signs(),
            "input has the shape [1, 600]": Brevitas(1, 600).quantise(),
        }.items():
            self.refuses(reason, "model", "info", self.save(net.model()))


class Export(Case):
    def test_a_binary_network_comes_back_the_same(self) -> None:
        net = Brevitas(1, 3, 10, 12).convolve(3, 16, bits=8).normalise(16, 400).quantise().pool()
        net.then("Pad", indices(0, 0, 1, 1, 0, 0, 1, 1), 1)
        net.convolve(16, 9).normalise(9, 12).quantise().dense(9 * 4 * 5).then("Mul", net.normal(10))
        source = self.save(net.model(pixel_mean=[0] * 3, pixel_deviation=[1] * 3, classes=[*"abcdefghij"]))
        out, pixels = self.folder / "out.onnx", noise(10, 12)
        self.answer("model", "export", source, "--qonnx", out)
        ours = self.scores(source, self.photos(pixels))
        np.testing.assert_array_equal(outputs(onnx.load(out), pixels.transpose(0, 3, 1, 2)), ours)
        np.testing.assert_array_equal(self.scores(out, self.photos(pixels)), ours)
        self.assertEqual(self.answer("model", "info", out)["classes"], [*"abcdefghij"])
        self.assertEqual(
            [node.op_type for node in onnx.load(out).graph.node],
            ["Conv", "MultiThreshold", "MaxPool", "Pad", "Conv", "MultiThreshold", "Reshape", "MatMul", "Mul", "Add"],
        )
        self.refuses("the model itself", "model", "export", source, "--qonnx", source)

    def test_random_graphs_are_exact_or_refused_by_layer(self) -> None:
        subprocess.run([os.environ["WEEDSCOPE_WRITE_CASES"], self.folder, "random", "60"], check=True)
        exported = 0
        for file in sorted(self.folder.glob("seed*.onnx")):
            done = self.attempt("model", "export", file, "--qonnx", self.folder / "out.onnx")
            if done.returncode != 0:
                self.assertIn("QONNX cannot express layer '", done.stderr)
                continue
            exported += 1
            model = onnx.load(self.folder / "out.onnx")
            onnx.checker.check_model(model, full_check=True)
            sides = [axis.dim_value for axis in model.graph.input[0].type.tensor_type.shape.dim[2:]]
            pixels = np.fromfile(file.with_suffix(".pixels"), np.uint8).reshape(-1, *sides, 3)
            ours = np.fromfile(file.with_suffix(".scores"), np.int32).reshape(len(pixels), -1)
            # The last layer's scale takes these scores past what floats hold exactly.
            theirs = outputs(model, pixels.transpose(0, 3, 1, 2))
            np.testing.assert_allclose(theirs, ours, 0, 1 + np.abs(ours).max() / 2**21, err_msg=file.name)
        self.assertGreaterEqual(exported, 8)


if __name__ == "__main__":
    unittest.main(verbosity=2)
