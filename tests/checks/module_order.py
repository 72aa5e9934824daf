"""Checks the dependencies between source files against the module table of docs/architecture.md.

Run it in the repository's root. It reports an include of a later module, an include of a library
internal from apps, an OpenCL call outside core/runtime, and every include cycle. For cycles, a .c
file, the header of the same name, and the NAME_state.h that defines its opaque type count as one
unit.
"""

import os
import re
import sys
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

ARCHITECTURE_PAGE = Path("docs/architecture.md")
PUBLIC_HEADERS = Path("core/include")
SOURCE_DIRECTORIES = ("core", "filters", "kernels", "apps")
# Every module of the library may include these, and they include no module.
SHARED_DIRECTORIES = (PUBLIC_HEADERS, Path("kernels"))
OPENCL_CALLERS = (Path("core/runtime"), Path("apps/examples"))

INCLUDE = re.compile(r'^\s*#\s*include\s*["<]([^">]+)[">]', re.MULTILINE)
COMMENT_OR_STRING = re.compile(r'//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\\n])*"', re.DOTALL)
OPENCL_CALL = re.compile(r"\b(cl[A-Z]\w+)\s*\(")


def read_module_order() -> list[Path]:
    section = ARCHITECTURE_PAGE.read_text().split("\n## Modules\n")[1].split("\n## ")[0]
    return [Path(name) for name in re.findall(r"^\| `([^`]+)` \|", section, re.MULTILINE)]


def find_includes(source: Path) -> Iterator[Path]:
    """Yields the project's files that `source` includes."""
    for name in INCLUDE.findall(source.read_text()):
        for directory in (source.parent, Path("core"), *SHARED_DIRECTORIES):
            if (directory / name).is_file():
                yield Path(os.path.normpath(directory / name))
                break


def find_layer(path: Path, modules: list[Path]) -> int | None:
    """Returns the index of the module that contains `path`, or -1 for a shared directory."""
    if any(map(path.is_relative_to, SHARED_DIRECTORIES)):
        return -1
    return next((i for i, module in enumerate(modules) if path.is_relative_to(module)), None)


def check_order(includes: dict[Path, list[Path]], modules: list[Path]) -> Iterator[str]:
    for source, headers in includes.items():
        layer = find_layer(source, modules)
        if layer is None:
            yield f"{source}: its directory is not in the module table of {ARCHITECTURE_PAGE}"
            continue
        for header in headers:
            header_layer = find_layer(header, modules)
            if header_layer is not None and header_layer > layer:
                yield f"{source}: includes {header}, which is in a later module"
            elif source.is_relative_to("apps") and not (
                header.is_relative_to("apps") or header.is_relative_to(PUBLIC_HEADERS)
            ):
                yield f"{source}: includes {header}, which is not a public header"


def check_opencl_calls(sources: list[Path]) -> Iterator[str]:
    for source in sources:
        if not any(map(source.is_relative_to, OPENCL_CALLERS)):
            for name in OPENCL_CALL.findall(COMMENT_OR_STRING.sub("", source.read_text())):
                yield f"{source}: calls {name}, but only core/runtime may call OpenCL"


def check_cycles(includes: dict[Path, list[Path]]) -> Iterator[str]:
    def get_unit(path: Path) -> str:
        if path.suffix not in (".c", ".h"):
            return str(path)
        return str(path.with_suffix("")).removesuffix("_state")

    dependencies: dict[str, list[str]] = {}
    for source, headers in includes.items():
        unit = get_unit(source)
        dependencies[unit] = sorted({*dependencies.get(unit, ()), *map(get_unit, headers)} - {unit})
    while True:
        try:
            TopologicalSorter(dependencies).prepare()
            return
        except CycleError as error:
            cycle = error.args[1][::-1]  # each unit includes the next
            yield "include cycle: " + " -> ".join(cycle)
            dependencies[cycle[0]].remove(cycle[1])


def main() -> int:
    modules = read_module_order()
    sources = sorted(
        path
        for directory in SOURCE_DIRECTORIES
        for path in Path(directory).rglob("*")
        if path.suffix in (".c", ".h", ".cl")
    )
    includes = {source: list(find_includes(source)) for source in sources}
    violations = [
        *(f"{ARCHITECTURE_PAGE}: {path} does not exist" for path in modules if not path.is_dir()),
        *check_order(includes, modules),
        *check_opencl_calls(sources),
        *check_cycles(includes),
    ]
    print(*violations, f"{len(sources)} files, {len(violations)} violations", sep="\n")
    return 1 if violations else 0


if __name__ == "__main__":
    sys.exit(main())
