"""The benchmark cases, and their input directories."""

import shutil
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from cv2.typing import MatLike

QUALITY = 85  # weft's default, which comes with 4:2:0
JPEG_SIZE = (4000, 3000)
PNG_SIZE = (1900, 1425)

# The enhance workload's contrast and saturation, folded into one matrix on RGB and an offset.
ENHANCE_MATRIX = 1.1 * (1.2 * np.eye(3) - 0.2 * np.array([[0.2126, 0.7152, 0.0722]] * 3))
ENHANCE_OFFSET = -0.05
ENHANCE_GAMMA = 1.1


@dataclass(frozen=True)
class BenchmarkCase:
    workload: str
    suffix: str
    size: tuple[int, int]  # of the inputs
    width: int  # of the outputs
    unsharp: tuple[int, float] | None = None  # sigma and amount
    margin: int = 2  # the factor that reduced decoding leaves to the resize

    @property
    def name(self) -> str:
        return self.workload + self.suffix

    @property
    def output_size(self) -> tuple[int, int]:
        return self.width, round(self.width * self.size[1] / self.size[0])

    @property
    def scale_denominator(self) -> int:
        candidates = [n for n in (2, 4, 8) if self.size[0] >= n * self.margin * self.width]
        return max(candidates, default=1)


BENCHMARK_CASES = (
    BenchmarkCase("thumbnail", ".jpg", JPEG_SIZE, 400),
    BenchmarkCase("web", ".jpg", JPEG_SIZE, 1600, (1, 0.5)),
    BenchmarkCase("enhance", ".jpg", JPEG_SIZE, JPEG_SIZE[0], (2, 0.8)),
    BenchmarkCase("enhance", ".png", PNG_SIZE, PNG_SIZE[0], (2, 0.8)),
)


def read_image(path: Path, flags: int = cv2.IMREAD_COLOR) -> MatLike:
    image = cv2.imread(str(path), flags)
    if image is None:
        raise OSError(f"cannot read {path}")
    return image


def resize_to_cover(photo: MatLike, size: tuple[int, int]) -> MatLike:
    scale = max(size[0] / photo.shape[1], size[1] / photo.shape[0])
    kernel = cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
    return cv2.resize(photo, None, fx=scale, fy=scale, interpolation=kernel)[: size[1], : size[0]]


def get_input_options(suffix: str) -> list[int]:
    """As cameras and image editors commonly write them."""
    if suffix == ".jpg":
        return [cv2.IMWRITE_JPEG_QUALITY, 90]
    return [cv2.IMWRITE_PNG_COMPRESSION, 6, cv2.IMWRITE_PNG_FILTER, cv2.IMWRITE_PNG_ALL_FILTERS]


def create_inputs(
    case: BenchmarkCase, photos: list[Path], count: int, directory: Path
) -> list[Path]:
    """Fills `directory`, unless it exists, with `count` copies of the photos at the case's size."""
    files = [directory / f"{index:04}{case.suffix}" for index in range(count)]
    if directory.exists():
        return files
    directory.mkdir()
    for photo, file in zip(photos, files, strict=False):
        image = read_image(photo, cv2.IMREAD_COLOR | cv2.IMREAD_IGNORE_ORIENTATION)
        cv2.imwrite(str(file), resize_to_cover(image, case.size), get_input_options(case.suffix))
    for index in range(len(photos), count):
        shutil.copyfile(files[index % len(photos)], files[index])
    return files
