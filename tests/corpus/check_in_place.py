"""Checks that `weft run --in-place` loses nothing but previews.

A copy of each file must either keep its bytes, or be replaced by a file in which ExifTool and
tifffile find all that they find in the original.

Usage: check_in_place.py PATH_TO_WEFT DIRECTORY...
"""

import filecmp
import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import tifffile

Tags = dict[str, list[str]]  # "Group:Name" to the values of all tags of that name

# Ordinary camera and phone JPEGs, which weft must replace.
ORDINARY_FILES = ("photos/*.jpg", "orientation/*.jpg", "jpeg/exif-le-gps-xmp-icc.jpg")
EDITED_FILE = "photos/canon-5d3-22mp.jpg"  # it holds Photoshop paths

# Each pattern matches a whole "Group:Name".
IGNORED_TAGS = (
    # Not stored in the file.
    r"SourceFile|(ExifTool|System|Composite):.*",
    # Previews, which would show the old pixels. describe_tiff tells pages from them.
    r"IFD[1-9]\d*:.*|.*:(Thumbnail|Preview|PhotoshopThumbnail).*|PreviewIFD:.*",
    # The container: BigTIFF or classic TIFF, and XMP in one packet or two.
    r"File:(FileType|FileTypeExtension|MIMEType)|XMP-xmpNote:HasExtendedXMP",
    # Only BigTIFF shows these undecoded. describe_tiff compares their content.
    r"IFD0:GeoTiff(Directory|DoubleParams|AsciiParams)",
    # The compression and layout of the samples.
    r"File:(EncodingProcess|ExifByteOrder)|JFIF:JFIFVersion|Adobe:.*",
    r"PNG:(Interlace|Compression|Filter)",
    r"IFD0:(Compression|Predictor|FillOrder|PlanarConfiguration|SubfileType|RowsPerStrip)",
    r"IFD0:((Strip|Tile)(Offsets|ByteCounts)|TileWidth|TileLength|YCbCr.*)",
)

# Tags whose value must change when the orientation is applied to the pixels.
ORIENTATION_TAGS = r".*:(Orientation|[XY]Resolution|YCbCrSubSampling|Region(Area|AppliedTo).*)"

# Tags that must state the output's size, which the input may have misstated.
SIZE_TAGS = r".*:(?:Exif)?Image(Width|Height)"

# Tags that state the sample layout. compare_samples judges them by the colors that they can hold.
SAMPLE_TAGS = (
    r"PNG:(BitDepth|ColorType|Palette|Transparency)|PNG-cICP:VideoFullRangeFlag"
    r"|IFD0:(BitsPerSample|PhotometricInterpretation)"
)

# GDAL stores compression parameters among its metadata.
GDAL_ENCODING_ITEM = r'<Item [^>]*domain="IMAGE_STRUCTURE"[^>]*>[^<]*</Item>'


def read_tags(paths: list[Path]) -> dict[Path, Tags]:
    """Reads the tags of all `paths`, unknown and duplicate ones included, in one process."""
    command = [
        "exiftool",
        "-json",
        "-G1:4",
        "-duplicates",
        "-unknown",
        "-n",
        "-ee",
        "-q",
        "-@",
        "-",
    ]
    output = subprocess.run(
        command, input="\n".join(map(str, paths)), stdout=subprocess.PIPE, text=True, check=False
    ).stdout
    result: dict[Path, Tags] = {}
    for record in json.loads(output or "[]"):
        tags: Tags = defaultdict(list)
        for key, value in record.items():
            name = re.sub(r":(Copy\d+)?:", ":", key)
            tags[name].append(re.sub(GDAL_ENCODING_ITEM, "", str(value)).strip())
        result[Path(record["SourceFile"])] = dict(tags)
    return result


def remove_default_density(tags: Tags) -> Tags:
    """A density of 1 by 1 without a unit only states that pixels are square."""
    for names in (
        ("JFIF:XResolution", "JFIF:YResolution", "JFIF:ResolutionUnit"),
        ("PNG-pHYs:PixelsPerUnitX", "PNG-pHYs:PixelsPerUnitY", "PNG-pHYs:PixelUnits"),
    ):
        if [tags.get(name) for name in names] == [["1"], ["1"], ["0"]]:
            tags = {name: values for name, values in tags.items() if name not in names}
    return tags


def compare_tags(expected: Tags, actual: Tags) -> Iterator[str]:
    is_reoriented = any(
        name.endswith(":Orientation") and values != ["1"] for name, values in expected.items()
    )
    for name, values in remove_default_density(expected).items():
        if any(re.fullmatch(pattern, name) for pattern in (*IGNORED_TAGS, SAMPLE_TAGS)):
            continue
        if name not in actual:
            yield f"{name} is missing"
        elif size_tag := re.fullmatch(SIZE_TAGS, name):
            size = actual["Composite:ImageSize"][0].split()[size_tag[1] == "Height"]
            if actual[name] != [size]:
                yield f"{name} is {actual[name]}; expected {size}"
        elif set(values) - set(actual[name]) and not (
            is_reoriented and re.fullmatch(ORIENTATION_TAGS, name)
        ):
            yield f"{name} changed from {values!s:.80} to {actual[name]!s:.80}"
    if expected["Composite:Megapixels"] != actual["Composite:Megapixels"]:
        yield "the pixel count changed"


def compare_png_samples(expected: Tags, actual: Tags) -> Iterator[str]:
    """A palette or a small depth may be expanded, and a transparent color may become alpha."""
    color_flag, alpha_flag = 2, 4
    if int(actual["PNG:BitDepth"][0]) < int(expected["PNG:BitDepth"][0]):
        yield "the bit depth is lower"
    flags = int(expected["PNG:ColorType"][0]) & (color_flag | alpha_flag)
    flags |= alpha_flag if "PNG:Transparency" in expected else 0
    if flags & ~int(actual["PNG:ColorType"][0]):
        yield "color or transparency is missing"


def describe_tiff(path: Path) -> list[tuple[object, ...]]:
    """The samples, color model and georeferencing of each image that is not a preview."""
    equivalent_models = {
        tifffile.PHOTOMETRIC.YCBCR: tifffile.PHOTOMETRIC.RGB,
        tifffile.PHOTOMETRIC.MINISWHITE: tifffile.PHOTOMETRIC.MINISBLACK,
    }
    images: list[tuple[object, ...]] = []
    with tifffile.TiffFile(path) as file:
        for series in file.series:
            page = series.keyframe
            is_exif_thumbnail = page.index == 1 and "ExifTag" in file.pages.first.tags
            if not (page.is_reduced or (is_exif_thumbnail and page.imagewidth <= 256)):
                sample_type = "uint8" if series.dtype == bool else series.dtype.name
                model = tifffile.PHOTOMETRIC(page.photometric)
                model = equivalent_models.get(model, model)
                images.append(
                    (series.size, sample_type, model.name, page.extrasamples, page.geotiff_tags)
                )
    return images


def compare_samples(original: Path, copy: Path, tags: dict[Path, Tags]) -> Iterator[str]:
    if "PNG:BitDepth" in tags[original]:
        yield from compare_png_samples(tags[original], tags[copy])
    elif tags[original]["File:FileType"][0] in ("TIFF", "BTF"):
        expected, actual = describe_tiff(original), describe_tiff(copy)
        if expected != actual:
            yield f"the images changed from {expected} to {actual}"


def copy_files(directories: list[Path], destination: Path) -> dict[Path, Path]:
    """Returns the path of each original's writable copy."""
    copies: dict[Path, Path] = {}
    for index, directory in enumerate(directories):
        for original in sorted(path for path in directory.rglob("*") if path.is_file()):
            copy = destination / str(index) / original.relative_to(directory)
            copy.parent.mkdir(parents=True, exist_ok=True)
            copies[original] = shutil.copyfile(original, copy)
    return copies


def run_in_place(weft: Path, paths: list[Path], report: Path) -> dict[Path, dict[str, object]]:
    """Inverts all `paths` in one run. Returns the report's record for each."""
    options = ["-q", "-e", "invert", "--in-place", "--report", str(report)]
    command = [str(weft), "run", *options, *map(str, paths)]
    result = subprocess.run(command, stderr=subprocess.PIPE, text=True, check=False)
    if result.returncode not in (0, 1):
        sys.exit(f"weft exited with status {result.returncode}: {result.stderr}")
    records = [json.loads(line) for line in report.read_text().splitlines()]
    return {Path(record["input"]): record for record in records if "input" in record}


def check_corpus(weft: Path, directories: list[Path], scratch: Path) -> Iterator[tuple[Path, str]]:
    """Yields each fault, with the original that it concerns."""
    copies = copy_files(directories, scratch)
    records = run_in_place(weft, list(copies.values()), scratch / "report.jsonl")
    replaced = {
        original: copy
        for original, copy in copies.items()
        if not filecmp.cmp(original, copy, shallow=False)
    }
    print(f"{len(replaced)} of {len(copies)} files were replaced")
    for original, copy in copies.items():
        record = records.get(copy, {})
        if (record.get("status") == "ok") != (original in replaced):
            yield original, f"the report contradicts the file's content: {record}"
        is_ordinary = any(map(original.match, ORDINARY_FILES)) and not original.match(EDITED_FILE)
        if is_ordinary and original not in replaced:
            yield original, f"an ordinary photo was not replaced: {record.get('error')}"

    tags = read_tags([*replaced, *replaced.values()])
    for original, copy in replaced.items():
        faults = [*compare_tags(tags[original], tags[copy]), *compare_samples(original, copy, tags)]
        yield from ((original, fault) for fault in faults)


def main() -> int:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    weft, *directories = (Path(argument).resolve(strict=True) for argument in sys.argv[1:])
    with tempfile.TemporaryDirectory() as scratch:
        faults = list(check_corpus(weft, directories, Path(scratch)))
    for path, fault in faults:
        print(f"FAULT: {path}: {fault}")
    print(f"{len(faults)} faults")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
