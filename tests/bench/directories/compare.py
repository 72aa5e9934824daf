#!/usr/bin/env python3
"""Times weft and its peers on whole directories, in interleaved runs, and compares their outputs.

Needs Python's OpenCV. weft and the compiled peers are timed as whole processes, with warm caches.
Python's workers are timed after they have started. Each peer processes one file on each core.
"""

import argparse
import dataclasses
import os
import shutil
import statistics
import tempfile
import time
from pathlib import Path

import cv2
import python_peers
from benchmark_cases import BENCHMARK_CASES, QUALITY, BenchmarkCase, create_inputs, read_image
from runners import Command, PoolRunner, ProcessRunner, Runner, build_magick_options

BASELINE_NAME = "OpenCV's codecs alone"
MIN_PSNR = 30  # resizing kernels differ, and each JPEG adds noise of its own
MAX_SLOWDOWN = 4  # a peer that is slower than the fastest by this factor runs only once


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("weft", type=Path, help="the program")
    add("photos", type=Path, help="a directory with a few JPEG photos of about 12 megapixels")
    add("workloads", type=Path, help="a directory with thumbnail.json, web.json and enhance.json")
    add(
        "--compiled", type=Path, help="bench.directory_peer; without it, Python's OpenCV and Pillow"
    )
    add("--magick", type=Path, help="ImageMagick's mogrify")
    add("--jpegs", type=int, default=48, help="number of files (%(default)s)")
    add("--pngs", type=int, default=24, help="number of files (%(default)s)")
    add("--only", default="", help="cases whose name, such as web.jpg, contains this")
    add("--rounds", type=int, default=3, help="timed, after one to warm up (%(default)s)")
    add("--cores", type=int, default=len(os.sched_getaffinity(0)), help="for peers (%(default)s)")
    add(
        "--margin",
        type=int,
        default=2,
        help="the factor that a peer's reduced JPEG decoding leaves to its resize: 2 as in weft "
        "and libvips' thumbnail, or 1 for a faster and softer result",
    )
    return parser.parse_args()


def create_runners(
    args: argparse.Namespace, case: BenchmarkCase, files: list[Path], output_directory: Path
) -> list[Runner]:
    """weft comes first, and the codec-only baseline last."""
    pipeline = args.workloads / f"{case.workload}.json"
    weft: Command = [
        args.weft,
        "run",
        pipeline,
        files[0].parent,
        "-o",
        output_directory / "weft",
        "--quiet",
    ]
    runners: list[Runner] = [ProcessRunner("weft", output_directory / "weft", [weft])]
    for name, convert in ("OpenCV", python_peers.run_opencv), ("Pillow", python_peers.run_pillow):
        if not args.compiled:
            runners.append(
                PoolRunner(convert, name, output_directory / name, case, files, args.cores)
            )
    for name in ("OpenCV", "libvips") if args.compiled else ():
        settings: Command = [case.workload, case.scale_denominator, QUALITY, args.cores]
        peer: Command = [args.compiled, name.lower(), *settings, output_directory / name, *files]
        runners.append(ProcessRunner(name, output_directory / name, [peer]))
    if args.magick:
        magick: Command = [
            args.magick,
            "-path",
            output_directory / "magick",
            *build_magick_options(case),
        ]
        shards = [files[core :: args.cores] for core in range(min(args.cores, len(files)))]
        commands: list[Command] = [[*magick, *shard] for shard in shards]
        runners.append(ProcessRunner("ImageMagick", output_directory / "magick", commands))
    baseline = PoolRunner(
        python_peers.run_codecs_only,
        BASELINE_NAME,
        output_directory / "baseline",
        case,
        files,
        args.cores,
    )
    return [*runners, baseline]


def time_one_run(runner: Runner) -> None:
    shutil.rmtree(runner.directory, ignore_errors=True)
    runner.directory.mkdir(parents=True)
    start = time.perf_counter()
    runner.run()
    runner.seconds.append(time.perf_counter() - start)


def time_interleaved_runs(runners: list[Runner], rounds: int) -> None:
    time_one_run(runners[0])  # fills the cache, so that no compiler adds to weft's memory
    runners[0].seconds.clear()
    for runner in runners:
        time_one_run(runner)
    peers = runners[1:-1]
    limit = MAX_SLOWDOWN * min(peer.seconds[0] for peer in peers)
    for _ in range(rounds):
        for runner in runners:
            if runner not in peers or runner.seconds[0] < limit:
                time_one_run(runner)


def get_median_seconds(runner: Runner) -> float:
    return statistics.median(runner.seconds[1:] or runner.seconds)


def compute_min_psnr(weft_directory: Path, peer_directory: Path, names: list[str]) -> float:
    """The lowest PSNR, or 0 if sizes differ."""
    pairs = (
        (read_image(weft_directory / name), read_image(peer_directory / name)) for name in names
    )
    return min(cv2.PSNR(a, b) if a.shape == b.shape else 0 for a, b in pairs)


def print_results(
    case: BenchmarkCase, runners: list[Runner], names: list[str], distinct_count: int
) -> bool:
    """Prints a row for each runner, and returns whether all outputs match."""
    weft, *peers, _ = runners
    fastest = min(get_median_seconds(peer) for peer in peers)
    outputs_match = True
    for runner in runners:
        seconds, timed = get_median_seconds(runner), runner.seconds[1:] or runner.seconds
        size = statistics.mean((runner.directory / name).stat().st_size for name in names)
        cells = [
            f"{len(names)} × {case.name}",
            runner.name,
            f"{1000 * seconds / len(names):.2f}",
            f"{1000 * min(timed) / len(names):.2f}",
            f"{fastest / seconds:.2f}",
        ]
        if runner.name != BASELINE_NAME:
            cells += [f"{size / 1000:.1f}", f"{runner.memory / 1e6:.0f}"]
        if runner in peers:
            psnr = compute_min_psnr(weft.directory, runner.directory, names[:distinct_count])
            outputs_match &= psnr >= MIN_PSNR
            cells.append(f"{psnr:.0f} dB")
        print("|", " | ".join(cells + [""] * (8 - len(cells))), "|", flush=True)
    return outputs_match


def compare_all_cases(args: argparse.Namespace, temporary_directory: Path) -> bool:
    photos = sorted(p for p in args.photos.iterdir() if p.suffix.lower() in (".jpg", ".jpeg"))
    if not photos:
        raise SystemExit(f"{args.photos} has no JPEG photos")
    print(f"{args.cores} cores; Python's OpenCV is {cv2.__version__}; times are ms a file\n")
    print("| Work | Program | Median | Best | Speed over the fastest peer ", end="")
    print("| kB a file | Peak MB | Agrees with weft |\n|---|---|--:|--:|--:|--:|--:|--:|")
    outputs_match = True
    for template in BENCHMARK_CASES:
        count = args.jpegs if template.suffix == ".jpg" else args.pngs
        if count < 1 or args.only not in template.name:
            continue
        case = dataclasses.replace(template, margin=args.margin)
        files = create_inputs(case, photos, count, temporary_directory / case.suffix[1:])
        runners = create_runners(args, case, files, temporary_directory / "out")
        time_interleaved_runs(runners, args.rounds)
        for runner in runners:
            runner.close()
        outputs_match &= print_results(case, runners, [file.name for file in files], len(photos))
    return outputs_match


def main() -> None:
    args = parse_arguments()
    with tempfile.TemporaryDirectory() as temporary_directory:
        if not compare_all_cases(args, Path(temporary_directory)):
            raise SystemExit(f"some outputs are less than {MIN_PSNR} dB from weft's")


if __name__ == "__main__":
    main()
