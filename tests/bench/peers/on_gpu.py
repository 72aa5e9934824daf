#!/usr/bin/env python3
"""on_gpu.py WEFT: times weft, NPP and OpenCV's OpenCL path with the images on an NVIDIA GPU.

Needs nvcc with NPP, and Python's OpenCV. Times are median wall milliseconds, to completion.
"""

import json
import math
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import cv2
import numpy as np

SCRIPT_DIRECTORY = Path(__file__).parent
NPP_LIBRARIES = ["-lnppif", "-lnppig", "-lnppial", "-lnppicc", "-lnppitc", "-lnppc"]
Image = Any  # cv2.UMat, which OpenCV's own type stubs get wrong


def capture_output(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def time_npp() -> dict[str, float]:
    with tempfile.TemporaryDirectory() as directory:
        program = Path(directory) / "npp"
        capture_output(
            "nvcc", "-std=c++17", "-O2", SCRIPT_DIRECTORY / "npp.cu", "-o", program, *NPP_LIBRARIES
        )
        return {
            name: float(ms) for name, ms in map(str.split, capture_output(program).splitlines())
        }


def time_weft(weft: str, name: str) -> float:
    arguments = [str(SCRIPT_DIRECTORY.parent / "workloads" / f"{name}.json"), "--size", "4000x3000"]
    if name == "blur":
        arguments = [
            "-e",
            "gaussian_blur sigma=2",
            "--size",
            "4096x3072",
            "--pixel-format",
            "rgba8",
        ]
    report = json.loads(capture_output(weft, "bench", *arguments, "--device", "gpu", "--json"))
    return float(report["results"][0]["run_ms"]["median"])


def blur(image: Image, sigma: float) -> Image:
    kernel_size = 2 * math.ceil(3 * sigma) + 1
    return cv2.GaussianBlur(
        image, (kernel_size, kernel_size), sigma, borderType=cv2.BORDER_REPLICATE
    )


def unsharp(image: Image, sigma: float, amount: float) -> Image:
    return cv2.addWeighted(image, 1 + amount, blur(image, sigma), -amount, 0)


def create_opencv_jobs() -> dict[str, Callable[[], Image]]:
    upload: Any = cv2.UMat
    noise = np.random.default_rng(1).integers(0, 256, (3072, 4096, 4), np.uint8)
    rgba, rgb = upload(noise), upload(noise[:3000, :4000, :3].copy())
    gamma = upload(np.round(255 * np.linspace(0, 1, 256) ** (1 / 1.1)).astype(np.uint8))
    sharpen = np.array([[-1, -1, -1], [-1, 16, -1], [-1, -1, -1]], np.float32) / 8

    def enhance() -> Image:  # cv2.transform has no OpenCL path
        sharp = unsharp(rgb, 2, 0.8)
        gray = cv2.cvtColor(cv2.cvtColor(sharp, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB)
        return cv2.LUT(cv2.addWeighted(sharp, 1.32, gray, -0.22, -12.75), gamma)

    def edges() -> Image:
        blurred = blur(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY), 1.4)
        gradient = cv2.magnitude(
            cv2.Sobel(blurred, cv2.CV_32F, 1, 0), cv2.Sobel(blurred, cv2.CV_32F, 0, 1)
        )
        return cv2.threshold(gradient, 38, 255, cv2.THRESH_BINARY)

    def glow() -> Image:
        return cv2.add(rgb, cv2.multiply(cv2.bitwise_not(rgb), blur(rgb, 8), scale=0.5 / 255))

    def shrink_sharpen() -> Image:
        middle = upload(rgb, (100, 2900), (100, 3900))
        return cv2.filter2D(cv2.resize(middle, (3420, 2520)), -1, sharpen)

    return {
        "thumbnail": lambda: cv2.resize(rgb, (400, 300), interpolation=cv2.INTER_AREA),
        "web": lambda: unsharp(cv2.resize(rgb, (1600, 1200), interpolation=cv2.INTER_AREA), 1, 0.5),
        "enhance": enhance,
        "edges": edges,
        "glow": glow,
        "shrink_sharpen": shrink_sharpen,
        "blur": lambda: blur(rgba, 2),
    }


def time_opencv(job: Callable[[], Image]) -> float:
    times = []
    for _ in range(9):
        start = time.perf_counter()
        job()
        cv2.ocl.finish()
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times)


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    os.environ.setdefault("OPENCV_OPENCL_RUNTIME", "libOpenCL.so.1")  # the loader that weft uses
    if not cv2.ocl.useOpenCL():
        print("OpenCV cannot use OpenCL here, so its column is the CPU's.")
    npp = time_npp()
    print(f"OpenCV {cv2.__version__} on {cv2.ocl.Device.getDefault().name()}\n")
    print("| Work | weft | NPP | OpenCV | Ratio |\n|---|--:|--:|--:|--:|")
    ratios = {}
    for name, job in create_opencv_jobs().items():
        weft_ms, opencv = time_weft(sys.argv[1], name), time_opencv(job)
        ratios[name] = min(npp[name], opencv) / weft_ms
        print(f"| {name} | {weft_ms:.3f} | {npp[name]:.3f} | {opencv:.2f} | {ratios[name]:.2f} |")
    del ratios["blur"]
    print(f"\nGeometric mean without blur: {statistics.geometric_mean(ratios.values()):.2f}")


if __name__ == "__main__":
    main()
