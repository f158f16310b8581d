"""Float classifiers through OpenCV DNN, against ONNX Runtime."""

import unittest

import numpy as np
import onnx
import onnxruntime
from networks import Case, Network, Values, indices, noise

MEAN = np.array([0.485, 0.456, 0.406]) * 255
DEVIATION = np.array([0.229, 0.224, 0.225]) * 255
PIXELS = noise(12, 10, 5)


def with_head(network: Network, channels: int = 3) -> Network:
    network.then("Conv", network.normal(6, channels, 3, 3, deviation=0.3), kernel_shape=[3, 3]).then("Relu")
    network.then("GlobalAveragePool").then("Flatten")
    return network.then("Gemm", network.normal(4, 6), network.normal(4), transB=1)


def like_the_trainers() -> Network:
    net = Network("batch", 3, 12, 10)
    net.then("Conv", net.normal(8, 3, 3, 3, deviation=0.2), kernel_shape=[3, 3], pads=[1, 1, 1, 1])
    net.then("BatchNormalization", net.normal(8), net.normal(8), net.normal(8), 1 + net.normal(8) ** 2)
    before = net.then("LeakyRelu", alpha=0.25).then("MaxPool", kernel_shape=[2, 2], strides=[2, 2]).latest
    net.then("Conv", net.normal(8, 8, 1, 1, deviation=0.3), kernel_shape=[1, 1]).then("Tanh").then("Add", before)
    net.then("Relu").then("Concat", before, axis=1).then("AveragePool", kernel_shape=[6, 5])
    return net.then("Conv", net.normal(4, 16, 1, 1), net.normal(4), kernel_shape=[1, 1]).then("Flatten")


def logits(model: onnx.ModelProto, inputs: Values) -> Values:
    session = onnxruntime.InferenceSession(model.SerializeToString())
    return np.array([session.run(None, {"image": each[None].astype(np.float32)})[0].ravel() for each in inputs])


def planes(values: Values) -> Values:
    return values.transpose(0, 3, 1, 2)


class FloatNetworks(Case):
    def agrees(self, model: onnx.ModelProto, expected: Values, *options: str, pixels: Values = PIXELS) -> None:
        self.assertGreater(np.ptp(expected, 0).max(), 0.1)
        scores = self.scores(self.save(model), self.photos(pixels), *options)
        np.testing.assert_allclose(scores, expected * 256, atol=0.6, rtol=1e-4)

    def test_a_file_with_its_own_normalisation_runs_on_cpu_and_gpu(self) -> None:
        model = like_the_trainers().model(13, pixel_mean=[*MEAN], pixel_deviation=[*DEVIATION], classes=[*"abcd"])
        for engine in ("cpu", "gpu"):
            self.agrees(model, logits(model, planes((PIXELS - MEAN) / DEVIATION)), "--engine", engine)
        info = self.answer("model", "info", self.save(model))
        self.assertEqual((info["classes"], info["bit_exact"], info["assumed"]), ([*"abcd"], False, {}))
        self.assertEqual(info["float_macs"], 8 * 27 * 120 + 64 * 30 + 64)

    def test_the_normalisation_must_be_stated_and_is_followed(self) -> None:
        model = with_head(Network(1, 3, 12, 10)).model()
        self.refuses("--normalise", "classify", *self.photos(PIXELS), "--model", self.save(model))
        for stated, inputs in {
            "imagenet": (PIXELS - MEAN) / DEVIATION,
            "0.485,0.456,0.406/0.229,0.224,0.225": (PIXELS - MEAN) / DEVIATION,
            "unit": PIXELS / 255,
            "signed": PIXELS / 127.5 - 1,
            "raw": PIXELS,
            "caffe": PIXELS[..., ::-1] - [103.939, 116.779, 123.68],
            "bgr:10, 20, 30/40": (PIXELS[..., ::-1] - [10, 20, 30]) / 40,
        }.items():
            with self.subTest(stated):
                self.agrees(model, logits(model, planes(inputs)), "--normalise", stated)
        for wrong in ("imgnet", "1,2/3", "1/0", "nan/1", "128"):
            self.refuses("is not a normalisation", "model", "info", self.save(model), "--normalise", wrong)
        self.refuses("scales its own pixels", "model", "info", "deepweeds", "--normalise", "unit")

    def test_channels_last_ending_in_softmax(self) -> None:
        model = with_head(Network("n", 12, 10, 3).then("Transpose", perm=[0, 3, 1, 2])).then("Softmax").model()
        self.agrees(model, np.log(logits(model, PIXELS / 255)), "--normalise", "unit")

    def test_grey_of_any_size(self) -> None:
        network = with_head(Network("n", 1, "h", "w"), 1)
        model = network.model(input_size=[12, 10], names="{0: 'a', 1: \"b's\", 2: 'a', 3: ''}")
        grey = PIXELS @ np.array([0.299, 0.587, 0.114])
        self.agrees(model, logits(model, grey[:, None] / 255), "--normalise", "unit")
        self.assertEqual(self.answer("model", "info", self.save(model))["classes"], ["a", "b's", "a 2", "3"])
        info = self.answer("model", "info", self.save(network.model()))
        self.assertEqual((info["input"], info["classes"]), ([224, 224], [*"0123"]))
        self.assertEqual(set(info["assumed"]), {"size", "colour", "classes"})

    def test_newer_spellings(self) -> None:
        net = Network(1, 3, 12, 10)
        net.then("Conv", net.aside("Identity", net.normal(4, 3, 3, 3))).then("Clip", 0, 2)
        model = net.then("ReduceMean", indices(2, 3)).then("Reshape", indices(1, 4)).model(opset=18)
        self.agrees(model, logits(model, planes(PIXELS / 255)), "--normalise", "unit")

    def test_padding_counts_in_an_average_only_if_the_file_says(self) -> None:
        for counts in (0, 1):
            net = Network(1, 3, 12, 10).then("AveragePool", kernel_shape=[5, 5], pads=[2] * 4, count_include_pad=counts)
            model = with_head(net).model()
            model.producer_name = "other" if counts else "pytorch"
            self.agrees(model, logits(model, planes(PIXELS)), "--normalise", "raw")

    def test_runs_and_benches_say_that_it_is_not_exact(self) -> None:
        model, project = self.save(like_the_trainers().model()), self.folder / "a.weedscope"
        chosen = ["--model", str(model), "--normalise", "imagenet", "--project", str(project)]
        labels = self.folder / "labels.csv"
        results = self.answer("classify", *self.photos(PIXELS), *chosen)["results"]
        labels.write_text("file,label\n" + "".join(f"{each['file']},{each['label']}\n" for each in results))
        self.assertEqual(self.answer("evaluate", labels, *chosen[:4])["accuracy"], 1)
        self.assertIn("not bit-exact", self.attempt("runs", "--project", project).stdout)
        self.answer("bench", *chosen, "--model", "deepweeds", "--batch", "2", "--seconds", "0.01")
        stored = self.answer("compare", "--project", project)["results"]
        self.assertEqual({r["model"]: r["equals_reference"] for r in stored}, {"theirs": None, "deepweeds": True})

    def test_what_needs_an_integer_model_refuses_it(self) -> None:
        model = ("--model", str(self.save(like_the_trainers().model())), "--normalise", "unit")
        for engine in ("reference", "fpga-sim"):
            self.refuses("float network", "classify", *self.photos(PIXELS), *model, "--engine", engine)
        self.refuses("float network", "check", *model)
        self.refuses("float network", "model", "kernels", *model, "--out", self.folder / "a.cl")
        for target in ("--triton", "--qonnx"):
            self.refuses("float network", "model", "export", *model, target, self.folder / "out")
        self.refuses("float network", "--check", *model, program="weedscope-board")

    def test_other_networks_are_refused_by_operator_or_shape(self) -> None:
        cut_short = with_head(Network(1, 3, 8, 8)).model()
        cut_short.graph.initializer[0].raw_data = b"1234"
        for reason, model in {
            "the operator LSTM": Network(1, 3, 8, 8).then("LSTM").model(),
            "[1, 784]": Network(1, 784).then("Relu").model(),
            "[any, 4, 8, 8]": Network("n", 4, 8, 8).then("Relu").model(),
            "output has the shape [1, 3, 8, 8]": Network(1, 3, 8, 8).then("Relu").model(),
            "makes its input 'gone'": Network(1, 3, 8, 8).then("Conv", "gone").model(),
            "needs 162 values, found 1": cut_short,
        }.items():
            self.refuses(reason, "model", "info", self.save(model))


if __name__ == "__main__":
    unittest.main(verbosity=2)
