"""weedscope must get its own scores from KServe's Python server, which runs the exported model in ONNX Runtime.

Argument: the folder of the programs.
"""

import json
import socket
import subprocess
import sys
import tempfile
import threading
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
import yaml
from kserve import InferOutput, InferRequest, InferResponse, Model, ModelServer
from kserve.protocol.rest.server import RESTServer

PHOTOS = Path(__file__).resolve().parents[3] / "shared/data/deepweeds/test"


class Classifier(Model):  # type: ignore[misc]
    def __init__(self, name: str, file: Path, error: int) -> None:
        super().__init__(name)
        self.session = onnxruntime.InferenceSession(file, providers=["CPUExecutionProvider"])
        self.error = error
        self.ready = True

    def predict(self, payload: InferRequest, headers: dict[str, str] | None = None) -> InferResponse:
        scores = self.session.run(None, {"image": payload.inputs[0].as_numpy()})[0] + np.int32(self.error)
        output = InferOutput("scores", list(scores.shape), "INT32")
        output.set_data_from_numpy(scores, binary_data=payload.use_binary_outputs)
        return InferResponse(payload.id or "0", self.name, [output], use_binary_outputs=payload.use_binary_outputs)


def serve(file: Path) -> str:
    """ModelServer.start() would listen on every interface, so its REST server is given a socket on loopback."""
    server = ModelServer(enable_grpc=False, enable_latency_logging=False)
    server.register_model(Classifier("deepweeds", file, 0))
    server.register_model(Classifier("off-by-one", file, 1))
    listener = socket.create_server(("127.0.0.1", 0))
    rest = RESTServer("kserve.model_server:app", server.dataplane, server.model_repository_extension, 0)
    threading.Thread(target=rest.run, args=([listener],), daemon=True).start()
    return f"http://127.0.0.1:{listener.getsockname()[1]}"


def weedscope(*arguments: object) -> subprocess.CompletedProcess[str]:
    command = [Path(sys.argv[1]) / "weedscope", *arguments, "--format", "json"]
    return subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False)


def output_of(*arguments: object) -> Any:  # noqa: ANN401
    finished = weedscope(*arguments)
    assert finished.returncode == 0, finished.stderr
    return json.loads(finished.stdout)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        output_of("model", "export", "--triton", folder)
        manifest = yaml.safe_load(Path(folder, "deepweeds.kserve.yaml").read_text())
        assert manifest["kind"] == "InferenceService" and manifest["metadata"]["name"] == "deepweeds"
        address = serve(Path(folder, "models/deepweeds/1/model.onnx"))

    assert output_of("check", "--engine", address)["equal"]
    assert "their scores differ" in weedscope("check", "--engine", f"{address}/v2/models/off-by-one").stderr
    photos = sorted(PHOTOS.glob("*.jpg"))[:200]
    if photos:
        assert output_of("classify", *photos, "--engine", address) == output_of("classify", *photos)
    print(f"KServe gave identical scores for the made-up pictures and {len(photos)} photos")


if __name__ == "__main__":
    main()
