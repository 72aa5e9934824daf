"""Runners that process a directory: as whole processes, or in an already started worker pool."""

import multiprocessing
import re
import subprocess
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import python_peers
from benchmark_cases import ENHANCE_GAMMA, ENHANCE_MATRIX, ENHANCE_OFFSET, QUALITY, BenchmarkCase

Command = Sequence[str | int | Path]


def read_peak_memory(process: int | None) -> int:
    """In bytes. The kernel's rusage would also count this script's memory at the fork."""
    match = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process}/status").read_text())
    return 1024 * int(match[1]) if match else 0


@dataclass
class Runner:
    name: str
    directory: Path  # the output directory
    seconds: list[float] = field(default_factory=list, init=False)
    memory: int = field(default=0, init=False)  # the sum of the peaks of its processes

    def run(self) -> None:
        raise NotImplementedError

    def close(self) -> None:
        pass


@dataclass
class ProcessRunner(Runner):
    commands: list[Command]

    def run(self) -> None:
        running = [
            subprocess.Popen([str(argument) for argument in command]) for command in self.commands
        ]
        peaks: dict[int, int] = {}
        # Polling adds overhead, so only the warm-up run is polled.
        while not self.seconds and (alive := [p.pid for p in running if p.poll() is None]):
            peaks |= {pid: max(read_peak_memory(pid), peaks.get(pid, 0)) for pid in alive}
            self.memory = sum(peaks.values())
            time.sleep(0.005)
        if {process.wait() for process in running} != {0}:
            raise SystemExit(f"{self.name} failed")


class PoolRunner(Runner):
    def __init__(
        self,
        convert: Callable[[BenchmarkCase, Path, Path], None],
        name: str,
        directory: Path,
        case: BenchmarkCase,
        files: list[Path],
        cores: int,
    ) -> None:
        super().__init__(name, directory)
        self.convert = convert
        self.tasks = [(case, file, directory / file.name) for file in files]
        existing_children = set(multiprocessing.active_children())
        context = multiprocessing.get_context("spawn")
        ready = context.Barrier(cores + 1)
        self.pool = context.Pool(cores, python_peers.start_worker, [ready])
        ready.wait()
        self.workers = set(multiprocessing.active_children()) - existing_children

    def run(self) -> None:
        self.pool.starmap(self.convert, self.tasks, chunksize=1)
        if not self.seconds:
            self.memory = sum(read_peak_memory(worker.pid) for worker in self.workers)

    def close(self) -> None:
        self.pool.close()
        self.pool.join()


def build_magick_options(case: BenchmarkCase) -> list[str]:
    options = ["-limit", "thread", "1", "-strip"]
    if case.scale_denominator > 1:
        width, height = (dimension // case.scale_denominator for dimension in case.size)
        options += ["-define", f"jpeg:size={width}x{height}"]
    if case.output_size != case.size:
        options += ["-resize", str(case.width)]
    if case.unsharp:
        sigma, amount = case.unsharp
        options += ["-unsharp", f"{3 * sigma}x{sigma}+{amount}+0"]
    if case.workload == "enhance":
        matrix = np.eye(6)
        matrix[:3, :3], matrix[:3, 5] = ENHANCE_MATRIX, ENHANCE_OFFSET
        numbers = ",".join(f"{value:g}" for value in matrix.flat)
        options += ["-color-matrix", f"6x6:{numbers}", "-clamp", "-gamma", str(ENHANCE_GAMMA)]
    if case.suffix == ".png":
        return [*options, "-quality", "11"]  # level 1, and the Sub filter
    options += ["-define", "jpeg:optimize-coding=false"]
    return [*options, "-quality", str(QUALITY), "-sampling-factor", "4:2:0"]
