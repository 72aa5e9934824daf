"""One file through a workload, in the libraries that Python can call."""

from multiprocessing.synchronize import Barrier
from pathlib import Path

import cv2
import numpy as np
from benchmark_cases import (
    ENHANCE_GAMMA,
    ENHANCE_MATRIX,
    ENHANCE_OFFSET,
    QUALITY,
    BenchmarkCase,
    read_image,
)
from cv2.typing import MatLike

GAMMA_TABLE = np.round(255 * np.linspace(0, 1, 256) ** (1 / ENHANCE_GAMMA)).astype(np.uint8)
OFFSETS = np.full((3, 1), 255 * ENHANCE_OFFSET)
REDUCED_READ_FLAGS = {
    1: cv2.IMREAD_COLOR,
    2: cv2.IMREAD_REDUCED_COLOR_2,
    4: cv2.IMREAD_REDUCED_COLOR_4,
    8: cv2.IMREAD_REDUCED_COLOR_8,
}

# Each worker process reuses these from file to file, since fresh memory page-faults.
reused_buffers: dict[str, MatLike] = {}


def start_worker(ready: Barrier) -> None:
    cv2.setNumThreads(0)
    ready.wait()


def read_with_opencv(case: BenchmarkCase, source: Path) -> MatLike:
    if "read" in reused_buffers:
        cv2.imread(str(source), reused_buffers["read"], REDUCED_READ_FLAGS[case.scale_denominator])
    else:
        reused_buffers["read"] = read_image(source, REDUCED_READ_FLAGS[case.scale_denominator])
    return reused_buffers["read"]


def write_with_opencv(case: BenchmarkCase, image: MatLike, target: Path) -> None:
    options = [cv2.IMWRITE_JPEG_QUALITY, QUALITY] if case.suffix == ".jpg" else []
    cv2.imwrite(str(target), image, options)


def run_codecs_only(case: BenchmarkCase, source: Path, target: Path) -> None:
    width, height = case.output_size
    write_with_opencv(case, read_with_opencv(case, source)[:height, :width], target)


def run_opencv(case: BenchmarkCase, source: Path, target: Path) -> None:
    image = read_with_opencv(case, source)
    if case.output_size != case.size:
        image = reused_buffers["resized"] = cv2.resize(
            image, case.output_size, reused_buffers.get("resized"), interpolation=cv2.INTER_AREA
        )
    if case.unsharp:
        sigma, amount = case.unsharp
        dimension = 6 * sigma + 1
        blurred = reused_buffers["blurred"] = cv2.GaussianBlur(
            image,
            (dimension, dimension),
            sigma,
            reused_buffers.get("blurred"),
            borderType=cv2.BORDER_REPLICATE,
        )
        cv2.addWeighted(image, 1 + amount, blurred, -amount, 0, image)
    if case.workload == "enhance":
        matrix = np.hstack([ENHANCE_MATRIX[::-1, ::-1], OFFSETS]).astype(np.float32)
        cv2.LUT(cv2.transform(image, matrix, reused_buffers["blurred"]), GAMMA_TABLE, image)
    write_with_opencv(case, image, target)


def run_pillow(case: BenchmarkCase, source: Path, target: Path) -> None:
    from PIL import Image, ImageFilter  # the other runners run without it

    image: Image.Image = Image.open(source)
    image.draft(
        "RGB", (case.size[0] // case.scale_denominator, case.size[1] // case.scale_denominator)
    )
    if case.output_size != case.size:
        image = image.resize(case.output_size, Image.Resampling.LANCZOS)
    if case.unsharp:
        sigma, amount = case.unsharp
        image = image.filter(ImageFilter.UnsharpMask(sigma, round(100 * amount), 0))
    if case.workload == "enhance":
        image = image.convert("RGB", tuple(np.hstack([ENHANCE_MATRIX, OFFSETS]).flat))
        image = image.point(list(GAMMA_TABLE.tobytes()) * 3)
    image.save(target, quality=QUALITY, subsampling="4:2:0", compress_level=1)
