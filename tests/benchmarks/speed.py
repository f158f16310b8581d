"""Measures the figures of docs/performance.md. weedscope and its peers take turns, to meet the same machine."""

import argparse
import json
import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from typing import Any

import onnxruntime
from live import measure_cameras
from ordinary_network import noise, write_float, write_int8

ROOT = Path(__file__).resolve().parents[2]
WEEDSCOPE = ROOT / "build/bin/weedscope"
HELPERS = ROOT / "build/tests"
ROUNDS = 7
ON_SCREEN = ["xvfb-run", "-a", "--server-args=-screen 0 1600x1000x24"]


def output_of(*command: object) -> Any:  # noqa: ANN401
    return json.loads(subprocess.run(list(map(str, command)), check=True, stdout=subprocess.PIPE).stdout)


def take_turns(contenders: dict[str, Callable[[], float]]) -> dict[str, float]:
    rounds = [{name: measure() for name, measure in contenders.items()} for _ in range(ROUNDS)]
    return {name: median(each[name] for each in rounds) for name in contenders}


def onnxruntime_ms(file: Path, info: dict[str, Any]) -> float:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(file, options, providers=["CPUExecutionProvider"])
    binding = session.io_binding()
    picture = noise(info)["image"]
    binding.bind_cpu_input("image", picture)
    binding.bind_output(session.get_outputs()[0].name)
    times = []
    for _ in range(350 if info["int8_macs"] < 1e8 else 70):
        start = time.perf_counter()
        session.run_with_iobinding(binding)
        times.append(time.perf_counter() - start)
    return 1000 * median(times[len(times) // 7 :])


def weedscope_ms(model: str) -> float:
    output = output_of(WEEDSCOPE, "bench", "--model", model, "--threads", 1, "--batch", 1, "--format", "json")
    return float(output["results"][0]["ms_per_image"])


def measure_engine(scratch: Path, model: str) -> None:
    info = output_of(WEEDSCOPE, "model", "info", model, "--format", "json")
    float_file = scratch / "float32.onnx"
    write_float(info, float_file)
    peers = {file.stem: partial(onnxruntime_ms, file, info) for file in [*write_int8(info, float_file), float_file]}
    times = take_turns({"weedscope": partial(weedscope_ms, model), **peers})
    engine = output_of(WEEDSCOPE, "devices", "--format", "json")["engines"][0]["name"]
    print(f"{model}, one thread, batch 1:  {engine} and ONNX Runtime {onnxruntime.__version__}")
    for name, ms in times.items():
        rate = (info["binary_macs"] + info["int8_macs"]) / ms / 1e6
        print(f"  {name:16}{ms:7.3f} ms {rate:6.1f} GMAC/s {ms / times['weedscope']:6.2f} x weedscope's time")
    if not info["binary_macs"]:
        return
    peak = output_of(HELPERS / "popcount_peak")
    share = info["binary_macs"] / times["weedscope"] * 1000 / peak
    print(f"  binary multiply-adds over the whole time: {share:.0%} of the popcount peak, {peak / 1e9:.0f} Gbit/s")


def measure_gpu(scratch: Path) -> None:
    info = output_of(WEEDSCOPE, "model", "info", "--format", "json")
    float_file = scratch / "float32.onnx"
    write_float(info, float_file)
    engines = output_of(WEEDSCOPE, "devices", "--format", "json")["engines"]
    engine = next(each for each in engines if each["id"] == "gpu")
    if not engine["available"]:
        print(f"skipped the OpenCL engine: {engine['reason']}")
        return
    # Without these, OpenCV takes only Intel's GPUs, and otherwise runs its processor code.
    os.environ.setdefault("OPENCV_DNN_OPENCL_ALLOW_ALL_DEVICES", "1")
    os.environ.setdefault("OPENCV_OPENCL_DEVICE", ":CPU:" if engine["name"].endswith("CPU)") else ":GPU:")
    results = scratch / "opencl.json"
    subprocess.run([HELPERS / "opencl_peer", info["file"], float_file, results], check=True, stdout=subprocess.DEVNULL)
    output = json.loads(results.read_text())
    print(f"{output['device']}, {output['driver']}: ms a photo, with transfers")
    for each in output["results"]:
        times = each["ms_per_image"]
        for name, ms in sorted(times.items(), key=lambda item: item[1]):
            print(f"  batch {each['batch']:2}  {name:26}{ms:8.3f} ms {ms / times['weedscope']:7.1f} x weedscope's time")


def folder_of(photos: list[Path], count: int, folder: Path) -> Path:
    folder.mkdir()
    for number, photo in enumerate(islice(cycle(photos), count)):
        shutil.copyfile(photo, folder / f"{number:06}{photo.suffix}")
    os.sync()
    return folder


def classify_seconds(path: Path, threads: int, *options: object) -> float:
    return seconds_of(WEEDSCOPE, "classify", path, "--threads", threads, "--format", "json", *options)


def bench_rate(engine: str, batch: int) -> float:
    output = output_of(WEEDSCOPE, "bench", "--engine", engine, "--batch", batch, "--seconds", 1, "--format", "json")
    return float(output["results"][0]["images_per_second"])


def measure_remote(scratch: Path, data: Path) -> None:
    rates: dict[str, Callable[[str], float]] = {f"bench, batch {n}": partial(bench_rate, batch=n) for n in (1, 32)}
    if photos := sorted((data / "deepweeds/test").glob("*.jpg")):
        folder = folder_of(photos, 5000, scratch / "remote")
        rates["classify, 5,000 photos"] = lambda engine: 5000 / classify_seconds(folder, 2, "--engine", engine)
    command = [str(WEEDSCOPE.with_name("weedscope-board")), "--listen", "127.0.0.1:0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as board:
        try:
            assert board.stdout is not None
            address = board.stdout.readline().strip()
            print("Photos a second on cpu: local, and served over loopback")
            for name, rate in rates.items():
                local, remote = take_turns({each: partial(rate, each) for each in ("cpu", address)}).values()
                print(f"  {name:24}{local:8,.0f}{remote:8,.0f}{remote / local:6.0%}", flush=True)
        finally:
            board.terminate()


def peak_mebibytes(folder: Path) -> float:
    report = folder.with_name("memory.txt")
    command = ["/usr/bin/time", "-f", "%M", "-o", str(report), str(WEEDSCOPE), "classify", str(folder)]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return int(report.read_text()) / 1024


def measure_folder(title: str, folder: Path) -> None:
    times = take_turns(
        {
            "cv::imread alone": lambda: float(output_of(HELPERS / "imread_peer", folder)),
            "one thread": lambda: classify_seconds(folder, 1),
            "two threads": lambda: classify_seconds(folder, 2),
            "two, --project": lambda: classify_seconds(folder, 2, "--project", folder.with_suffix(".weedscope")),
        }
    )
    print(title)
    for name, seconds in times.items():
        print(f"  {name:18}{seconds:7.3f} s {seconds / times['cv::imread alone']:6.2f} x imread's time")
    print(f"  two threads are {times['one thread'] / times['two threads']:.2f} times as fast as one")


def seconds_of(*command: object) -> float:
    start = time.perf_counter()
    subprocess.run(list(map(str, command)), check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def measure_fpga(scratch: Path, data: Path) -> None:
    photos = sorted((data / "deepweeds/test").glob("*.jpg"))
    folder = folder_of(photos, 20, scratch / "simulated") if photos else None
    for engine in ("fpga-sim", "fpga-sim:de1-soc"):
        result = output_of(WEEDSCOPE, "bench", "--engine", engine, "--batch", 1, "--format", "json")["results"][0]
        print(f"{engine}: {result['cycles_per_image']:,.0f} cycles, {result['ms_per_image']:.3f} ms (simulated)")
        if folder:
            print(
                f"  simulates {20 / classify_seconds(folder, 1, '--engine', engine):.1f} photos a second on one thread"
            )


def measure_project(photos: list[Path], scratch: Path) -> None:
    folder = folder_of(photos, 100_000, scratch / "large")
    project = scratch / "large.weedscope"
    subprocess.run([HELPERS / "large_project", "make", project, folder], check=True)
    print("A project of 100,000 photos")
    print(f"  importing them again: {seconds_of(WEEDSCOPE, 'import', folder, '--project', project):.2f} s")
    for name in ("pdf", "csv", "xlsx", "geojson", "shapefile.shp", "weedcoco", "treatment.shp", "folders"):
        command = ["export", "--project", project, "--as", Path(name).stem, "--out", scratch / name]
        print(f"  export as {Path(name).stem}: {seconds_of(WEEDSCOPE, *command):.2f} s", flush=True)
    subprocess.run([*ON_SCREEN, str(HELPERS / "large_project"), str(project)], check=True)


def measure_finder(data: Path) -> None:
    model = ROOT / "resources/models/deepweeds.onnx"
    for preset, folder in (("plants", "crop-weed-masks/images"), ("signs", "gtsdb-scenes")):
        photos = sorted((data / folder).glob("*.jpg"))
        print(f"Finding {preset} in 4K:", output_of(HELPERS / "finder_speed", model, preset, *photos))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=ROOT.parent / "shared/data", help="holds deepweeds/test")
    parser.add_argument("--only", choices=["cpu", "gpu", "fpga", "remote", "cameras"], help="measure nothing else")
    parser.add_argument("--model", default="deepweeds", help="for the cpu engine against ONNX Runtime")
    arguments = parser.parse_args()
    data = arguments.data
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        engines: dict[str, Callable[[Path], None]] = {
            "cpu": partial(measure_engine, model=arguments.model),
            "gpu": measure_gpu,
            "fpga": partial(measure_fpga, data=data),
            "remote": partial(measure_remote, data=data),
            "cameras": partial(measure_cameras, weedscope=WEEDSCOPE, helpers=HELPERS),
        }
        for engine, measure in engines.items():
            if arguments.only in (None, engine):
                measure(scratch)
        if arguments.only:
            return
        photos = sorted((data / "deepweeds/test").glob("*.jpg"))
        if not photos:
            print(f"skipped the rest: no photos in {data}/deepweeds/test")
            return
        measure_finder(data)
        usual = folder_of(photos, 5000, scratch / "usual")
        measure_folder("5,000 JPEGs of 256 x 256", usual)
        drone = folder_of([data / "field-photos/drone/DJI_0025.JPG"], 20, scratch / "drone")
        measure_folder("20 JPEGs of 4000 x 2250", drone)
        print(f"One photo, start to exit: {1000 * median(classify_seconds(photos[0], 1) for _ in range(21)):.0f} ms")
        tenfold = folder_of(photos, 50000, scratch / "tenfold")
        for title, folder in (("5,000", usual), ("50,000", tenfold)):
            print(f"{title} photos: {classify_seconds(folder, 2):.2f} s, {peak_mebibytes(folder):.0f} MiB at most")
        for folder in (data / "deepweeds/test", tenfold):
            print("Window:", output_of(*ON_SCREEN, HELPERS / "window_stalls", folder))
        print(f"20 JPEGs of 4000 x 2250 as 2,880 tiles, two threads: {classify_seconds(drone, 2, '--tile'):.2f} s")
        measure_project(photos, scratch)


if __name__ == "__main__":
    main()
