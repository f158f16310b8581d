"""NVIDIA's client must get ONNX Runtime's scores from weedscope-board. Argument: the folder of the programs."""

import itertools
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import onnxruntime
import tritonclient.http as triton
from tritonclient.utils import InferenceServerException


def token() -> dict[str, str]:
    """New each time, since the client adds its own headers."""
    return {"Authorization": "Bearer open-sesame"}


def check(address: str, model: Path) -> None:
    client = triton.InferenceServerClient(address.removeprefix("http://"), concurrency=4)
    assert client.is_server_live() and client.is_server_ready()
    assert client.is_model_ready("deepweeds", headers=token()) and not client.is_model_ready("other", headers=token())
    assert "binary_tensor_data" in client.get_server_metadata(headers=token())["extensions"]
    shape = [5, *client.get_model_metadata("deepweeds", headers=token())["inputs"][0]["shape"][1:]]
    pixels = np.random.default_rng(1).integers(0, 256, shape, dtype=np.uint8)
    expected = onnxruntime.InferenceSession(model, providers=["CPUExecutionProvider"]).run(None, {"image": pixels})[0]

    image = triton.InferInput("image", shape, "UINT8")
    for binary_in, binary_out in itertools.product([True, False], [True, False, None]):
        image.set_data_from_numpy(pixels, binary_data=binary_in)
        outputs = None if binary_out is None else [triton.InferRequestedOutput("scores", binary_data=binary_out)]
        result = client.infer("deepweeds", [image], "1", outputs, request_id="first", headers=token())
        np.testing.assert_array_equal(result.as_numpy("scores"), expected, strict=True)
        assert result.get_response()["id"] == "first"
        assert ("data" in result.get_output("scores")) == (binary_out is False)

    floats = triton.InferInput("image", shape, "FP32").set_data_from_numpy(pixels.astype(np.float32))
    for tensor, headers, status in [(floats, token(), "400"), (image, {}, "401")]:
        try:
            client.infer("deepweeds", [tensor], headers=headers)
            raise AssertionError(f"a {status} was due")
        except InferenceServerException as error:
            assert error.status() == status, error

    image.set_data_from_numpy(pixels)
    for request in [client.async_infer("deepweeds", [image], headers=token()) for _ in range(8)]:
        np.testing.assert_array_equal(request.get_result().as_numpy("scores"), expected)


def main() -> None:
    programs = Path(sys.argv[1])
    with tempfile.NamedTemporaryFile("w") as secret:
        print("open-sesame", file=secret, flush=True)
        command = [str(programs / "weedscope-board"), "--listen", "127.0.0.1:0", "--token-file", secret.name]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as board:
            try:
                assert board.stdout is not None
                check(board.stdout.readline().strip(), programs.parent / "share/weedscope/models/deepweeds.onnx")
            finally:
                board.terminate()
    print("tritonclient got ONNX Runtime's scores, with binary tensors and with JSON")


if __name__ == "__main__":
    main()
