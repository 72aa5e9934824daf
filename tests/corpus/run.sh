#!/usr/bin/env bash
# Converts a directory of public test images to each format, and checks the results with other
# tools: pixels and colors with libvips, metadata with ExifTool, and structure with pngcheck.
# Usage: run.sh PATH_TO_WEFT DIRECTORY
set -euo pipefail
shopt -s extglob nullglob

weft=$(realpath "$1")
data_directory=$(realpath "$2")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export VIPS_WARNING=0 LC_ALL=C
fault_count=0

report_fault() {
    echo "FAULT: $*"
    fault_count=$((fault_count + 1))
}

# Invalid files, an animation, and two kinds of JPEG that libjpeg-turbo 2 cannot read.
is_rejected() { [[ $1 == */x*.png || $1 == */apng-* || $1 == */12bit-* || $1 == */lossless-* ]]; }

mkdir in
for file in "$data_directory"/*/*.{jpg,png}; do
    if ! is_rejected "$file"; then
        name=${file#"$data_directory"/}
        ln -s "$file" "in/${name//\//-}"
    elif "$weft" run -e 'flip axis=vertical' "$file" -o rejected 2>/dev/null; then
        report_fault "$file was not rejected"
    fi
done
echo '{"nodes": []}' >convert.json

# Small upright versions in DIRECTORY.rendered, as a color-managed viewer shows them. libvips
# ignores the gAMA chunks that most of PngSuite has, so those files are compared as they are stored.
# For CMYK without a profile it assumes one, where ImageMagick uses weft's formula.
render_images() {
    local file name options=(--size '200x200>' -o "$PWD/$1.rendered/%s.png[strip]")
    mkdir "$1.rendered"
    for file in "$1"/*; do
        name=$(basename "${file%.*}")
        [[ $name != pngsuite-* ]] || continue
        if [[ $file == in/*ycck* ]]; then
            convert "$file" -colorspace sRGB srgb.ppm && vips copy srgb.ppm "$name.v"
        elif vipsheader -f icc-profile-data "$file" &>/dev/null; then
            vips icc_transform "$file" "$name.v" srgb --embedded --intent perceptual
        else
            vips copy "$file" "$name.v"
        fi
        vipsthumbnail "${options[@]}" "$name.v"
        rm "$name.v"
    done
    find "$1" -name 'pngsuite-*' -exec vipsthumbnail "${options[@]}" {} +
}

# The mean error, over white, is at most 3 levels.
check_appearance() {
    local file name error expected flatten=(-background white -alpha remove -alpha off)
    local encode=(-set colorspace RGB -colorspace sRGB)
    render_images "$1"
    for file in "$1".rendered/*; do
        name=${file#*/}
        expected=("in.rendered/$name")
        # An 8-bit format stores linear samples with the sRGB curve. JPEG is flattened before that.
        if [[ $linear_files == *" $name "* && $1 == @(jpeg|webp) ]]; then
            [[ $1 == webp ]] || expected+=("${flatten[@]}")
            expected+=("${encode[@]}")
        fi
        error=$(convert "$file" '(' "${expected[@]}" ')' "${flatten[@]}" \
            -metric MAE -compare -format '%[distortion]' info:)
        awk "BEGIN { exit !($error * 255 <= 3) }" ||
            report_fault "$1/$name has a mean error of $error"
    done
}

# The upright samples, exactly. CMYK is converted, and so is left to check_appearance.
check_samples() {
    local file name output
    for file in in/*; do
        name=${file#in/}
        [[ $name != *cmyk* && $name != *ycck* ]] || continue
        vips autorot "$file" upright.v
        # Linear samples are widened to 16 bits.
        if [[ $linear_files == *" $name "* && $(vipsheader upright.v) == *uchar* ]]; then
            vips linear upright.v scaled.v 257 0
            vips cast scaled.v upright.v ushort
        fi
        vips rawsave upright.v expected.raw
        for output in "png/${name%.*}.png" "tiff/${name%.*}.tif"; do
            vips rawsave "$output" actual.raw
            cmp -s expected.raw actual.raw || report_fault "$output has different samples"
        done
    done
}

# list_tags DIRECTORY TAG...: a line for each file that has any of them.
list_tags() {
    exiftool -q -q -T -n -Basename "${@:2}" "$1" | sed -E '/^[^\t]*(\t-?)*$/d' | sort
}

check_metadata() {
    local matches tag attribution_tags=(-EXIF:Artist -EXIF:Copyright -EXIF:DateTimeOriginal)
    matches=$(list_tags "$1" -ThumbnailLength -PreviewImage -PhotoshopThumbnail \
        -MPImageLength -ImageData)
    [[ -z $matches ]] || report_fault "$1 has previews: $matches"
    matches=$(list_tags "$1" -Orientation | grep -v $'\t1$' || true)
    [[ -z $matches ]] || report_fault "$1 has orientations: $matches"
    matches=$(list_tags "$1" -GPSLatitude -SerialNumber -Model)
    if [[ $1 == *-all ]]; then
        # A thermal camera's position is in its own segments, which weft reports as dropped.
        diff <(list_tags in -GPSLatitude -SerialNumber -Model --FLIR:all) - <<<"$matches" ||
            report_fault "$1 lost tags"
    else
        [[ -z $matches ]] || report_fault "$1 has private tags: $matches"
    fi
    if [[ $1 == *-none ]]; then
        [[ -z $(list_tags "$1" "${attribution_tags[@]}" -ProfileDescription) ]] ||
            report_fault "$1 has metadata"
        return
    fi
    for tag in "${attribution_tags[@]}"; do
        matches=$(comm -23 <(list_tags in "$tag") <(list_tags "$1" "$tag"))
        [[ -z $matches ]] || report_fault "$1 lost attribution: $matches"
    done
}

linear_files=" $(list_tags in -PNG:Gamma | awk '$2 == 1 { printf "%s.png ", $1 }')"
render_images in
for format in png tiff jpeg webp; do
    echo "Checking $format"
    fidelity_options=(--effort 2 --quality 100)
    [[ $format != webp ]] || fidelity_options=(--effort 1 --lossless)
    "$weft" run -q convert.json in/* -o "$format" --format "$format" "${fidelity_options[@]}"
    check_appearance "$format"
    check_metadata "$format"
    "$weft" run -q -e 'resize width=64' in/* -o "$format-all" --format "$format" --metadata all
    check_metadata "$format-all"
done
echo "Checking --metadata none, and exact samples"
"$weft" run -q convert.json in/{jpeg,png}-* -o png-none --format png --metadata none
check_metadata png-none
check_appearance png-none
check_samples
pngcheck -q png/* png-all/* png-none/* || report_fault "pngcheck reports errors"

echo "$(find in -type l | wc -l) files, $fault_count faults"
((fault_count == 0))
