"""Four 1920 x 1200 MJPEG cameras at 41 frames a second, played from files through `weedscope watch`."""

import json
import resource
import subprocess
from pathlib import Path

import numpy as np

WIDTH, HEIGHT, RATE = 1920, 1200, 41
SECONDS = 20
# Each scene's grain in brightness and in colour, and its JPEG settings. No real scene is as costly as the second.
SCENES = {
    "fine detail": (28, 5, ["-pix_fmt", "yuvj422p", "-q:v", "4"]),
    "pure noise": (0, 74, ["-pix_fmt", "yuvj420p", "-q:v", "2"]),
}


def write_video(file: Path, scene: str, seed: int) -> Path:
    """A second of grainy ground that passes under the camera."""
    brightness, colour, settings = SCENES[scene]
    random = np.random.default_rng(seed)
    rows = HEIGHT + 7 * RATE
    ground = random.normal((120, 115, 100), colour, (rows, WIDTH, 3)) + random.normal(0, brightness, (rows, WIDTH, 1))
    pixels = ground.clip(0, 255).astype(np.uint8)
    source = ["-f", "rawvideo", "-pix_fmt", "rgb24", "-s", f"{WIDTH}x{HEIGHT}", "-r", str(RATE), "-i", "-"]
    command = ["ffmpeg", "-v", "error", "-y", *source, "-c:v", "mjpeg", "-huffman", "default", *settings, str(file)]
    frames = b"".join(pixels[7 * frame : 7 * frame + HEIGHT].tobytes() for frame in range(RATE))
    subprocess.run(command, input=frames, check=True)
    return file


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def watch(weedscope: Path, files: list[Path]) -> None:
    command = [str(each) for each in (weedscope, "watch", *files, "--loop", "--seconds", SECONDS, "--format", "json")]
    before = children_seconds()
    done = subprocess.run(command, check=True, capture_output=True, text=True)
    cores = (children_seconds() - before) / SECONDS
    frames = [json.loads(line) for line in done.stdout.splitlines()]
    for file in files:
        latencies = [frame["latency_ms"] for frame in frames if frame["source"] == str(file)]
        median, p99 = np.percentile(latencies, [50, 99])
        print(f"  {file.stem}: {len(latencies) / SECONDS:.1f} frames a second, p50 {median:.1f} ms, p99 {p99:.1f} ms")
    print(f"  {cores:.2f} cores busy")


def measure_cameras(scratch: Path, weedscope: Path, helpers: Path) -> None:
    for scene in SCENES:
        files = [write_video(scratch / f"camera{number}.avi", scene, number) for number in range(1, 5)]
        print(f"Four cameras of {scene}, {files[0].stat().st_size / RATE / 1e6:.2f} MB a frame")
        watch(weedscope, files)
        times = json.loads(subprocess.run([helpers / "frame_peer", files[0]], check=True, capture_output=True).stdout)
        for name, ms in sorted(times.items(), key=lambda item: item[1]):
            print(f"  to 128 x 128, {name:22}{ms:6.2f} ms of processor {ms / times['weedscope']:5.1f} x weedscope's")
