"""Measures the figures of a model's card: on the DeepWeeds test photos, on spoilt copies of them, and on strangers."""

import argparse
import json
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from PIL import Image, ImageEnhance, ImageFilter

ROOT = Path(__file__).resolve().parents[2]
# Each takes a 256 x 256 photo, and gives the picture and the JPEG quality to save it with.
SPOILERS: dict[str, Callable[[Image.Image], tuple[Image.Image, int]]] = {
    "Blur of 1 pixel": lambda photo: (photo.filter(ImageFilter.GaussianBlur(1)), 95),
    "Blur of 2 pixels": lambda photo: (photo.filter(ImageFilter.GaussianBlur(2)), 95),
    "Blur of 6 pixels": lambda photo: (photo.filter(ImageFilter.GaussianBlur(6)), 95),
    "Half the brightness": lambda photo: (ImageEnhance.Brightness(photo).enhance(0.5), 95),
    "A quarter of the brightness": lambda photo: (ImageEnhance.Brightness(photo).enhance(0.25), 95),
    "JPEG quality 50": lambda photo: (photo, 50),
    "JPEG quality 15": lambda photo: (photo, 15),
}


def weedscope(*arguments: object) -> Any:  # noqa: ANN401
    command = [ROOT / "build/bin/weedscope", *arguments, "--format", "json"]
    return json.loads(subprocess.run(list(map(str, command)), check=True, stdout=subprocess.PIPE).stdout)


def print_row(title: str, result: dict[str, Any]) -> None:
    print(
        f"| {title} | {result['accuracy']:.2%} | {result['unsure']['share']:.1%} | {result['calibration_error']:.1%} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("--data", type=Path, default=ROOT.parent / "shared/data")
    options = parser.parse_args()
    photos = options.data / "deepweeds/test"

    def evaluate(folder: Path) -> Any:  # noqa: ANN401
        return weedscope("evaluate", photos.with_suffix(".csv"), "--images", folder, "--model", options.model)

    plain = evaluate(photos)
    print("| Test photos | Named rightly | Unsure | Calibration error |\n|---|--:|--:|--:|")
    print_row("As they are", plain)
    with tempfile.TemporaryDirectory() as scratch:
        for title, spoil in SPOILERS.items():
            for file in photos.glob("*.jpg"):
                picture, quality = spoil(Image.open(file))
                picture.save(Path(scratch) / file.name, quality=quality)
            print_row(title, evaluate(Path(scratch)))

    print("\n| Class | Photos | Recall | Precision |\n|---|--:|--:|--:|")
    for name, row, recall, precision in zip(
        *(plain[key] for key in ("classes", "confusion", "recall", "precision")), strict=True
    ):
        print(f"| {name} | {sum(row)} | {recall:.1%} | {precision:.1%} |")
    print("\n" + json.dumps({key: plain[key] for key in ("accuracy_interval", "weeds_missed", "false_alarms")}))
    for folder in ("vehicles", "gtsdb-scenes"):
        results = weedscope("classify", options.data / folder, "--model", options.model)["results"]
        unsure = sum(each["unsure"] for each in results)
        harmless = sum(each["unsure"] or each["label"] == "Negative" for each in results)
        print(f"{folder}: of {len(results)}, {unsure} are unsure, and {harmless} unsure or Negative")


if __name__ == "__main__":
    main()
