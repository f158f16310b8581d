"""Watches a real stream with an engine far slower than it, and fails if frames grow older or memory grows."""

import json
import socket
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

RATE = 50
PARTS = 10


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as server:
        return int(server.getsockname()[1])


def resident_mebibytes(process: int) -> float:
    status = Path(f"/proc/{process}/status").read_text()
    return int(status.partition("VmRSS:")[2].partition("kB")[0] or 0) / 1024


def watch(weedscope: str, address: str, seconds: float) -> list[dict[str, float]]:
    command = [weedscope, "watch", address, "--engine", "reference", "--threads", "1", "--format", "json"]
    samples = []
    with subprocess.Popen([*command, "--seconds", str(seconds)], stdout=subprocess.PIPE) as process:
        assert process.stdout is not None
        for line in process.stdout:
            frame = json.loads(line)
            now = time.monotonic()
            # A backlog in the socket would not show in latency_ms, but the frames' numbers would fall behind the clock.
            behind_ms = 1000 * (now - frame["frame"] / RATE)
            memory = resident_mebibytes(process.pid)
            samples.append({"time": now, "age_ms": frame["latency_ms"], "behind_ms": behind_ms, "memory": memory})
    assert process.returncode == 0
    return samples


def main(weedscope: str, seconds: float) -> None:
    address = f"http://127.0.0.1:{free_port()}/camera"
    source = ["-re", "-f", "lavfi", "-i", f"testsrc2=320x240:{RATE}"]
    with subprocess.Popen(
        ["ffmpeg", "-nostdin", "-v", "fatal", *source, "-f", "mpjpeg", "-listen", "1", address]
    ) as camera:
        try:
            samples = watch(weedscope, address, seconds)
        finally:
            camera.kill()

    parts = []
    for part in range(PARTS):
        within = [each for each in samples if int((each["time"] - samples[0]["time"]) / seconds * PARTS) == part]
        parts.append({key: median(each[key] for each in within) for key in ("age_ms", "behind_ms", "memory")})
        age, behind, memory = parts[-1].values()
        rate = len(within) * PARTS / seconds
        print(
            f"{rate:5.1f} a second, age {age:4.0f} ms, lag {behind - parts[0]['behind_ms']:+5.0f} ms, {memory:.1f} MiB"
        )
    early, late = parts[1], parts[-1]
    assert len(samples) < RATE * seconds / 2, "the engine is not slower than the camera"
    assert late["age_ms"] < 2 * early["age_ms"] + 100, "frames grow older"
    assert late["behind_ms"] < early["behind_ms"] + 1000, "a backlog builds up"
    assert late["memory"] < early["memory"] + 3, "memory grows"


if __name__ == "__main__":
    main(sys.argv[1], float(sys.argv[2]))
