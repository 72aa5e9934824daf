#!/usr/bin/env bash
# pictures.sh BUILD DIRECTORY: draws each filter's example, before and after, as DIRECTORY/NAME.jpg.
set -euo pipefail

build=$1 output_directory=$2
temp_directory=$(mktemp -d)
trap 'rm -rf "$temp_directory"' EXIT
mkdir "$temp_directory/after"

"$build/apps/examples/weft-samples" "$temp_directory"
"$build/weft" run --quiet "$temp_directory/lake.jpg" -o "$temp_directory/before.png" -e "
    resize id=lake width=240 | load id=orbs file=\"$temp_directory/orbs.png\" |
    composite inputs=[\"lake\",\"orbs\"] gravity=southwest scale=0.7"

"$build/apps/weft-docgen" examples | while read -r name chain; do
    "$build/weft" run --quiet "$temp_directory/before.png" -o "$temp_directory/after/$name.png" \
        -e "$chain"
done

"$build/weft" run --quiet "$temp_directory/after" -o "$output_directory" --overwrite \
    --format jpeg --quality 82 --metadata none -e "
    resize width=240 height=160 enlarge=false | flatten background=#ddd |
    pad width=240 height=160 background=#ddd | pad id=after left=248 background=white |
    load id=before file=\"$temp_directory/before.png\" |
    composite inputs=[\"after\",\"before\"] gravity=west"
