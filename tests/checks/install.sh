#!/usr/bin/env bash
# install.sh SOURCE WORK: builds and installs a release in WORK with plain CMake, and uses it.
set -euxo pipefail

work=$2
prefix=$work/prefix
rm -rf "$prefix" "$work/use"
cmake -S "$1" -B "$work/build" -DWEFT_WERROR=ON
cmake --build "$work/build" --parallel 2
cmake --install "$work/build" --prefix "$prefix"

mkdir "$work/use"
cd "$work/use"
PATH=$prefix/bin:$PATH

weft check web | grep '^ok: 3 nodes'
# Programs address these outputs by name.
weft check web | grep -F 'output  unsharp -> {dir}/{stem}.{ext}'
weft check thumbnail | grep -F 'output  resize -> {dir}/{stem}.{ext}'
"$work/build/apps/examples/weft-samples" .
weft run thumbnail lake.jpg orbs.png -o out
test -s out/lake.jpg
test -s out/orbs.png

grep -F 'weft run' "$prefix/share/man/man1/weft.1"
for file in bash-completion/completions/weft.bash zsh/site-functions/_weft \
    fish/vendor_completions.d/weft.fish weft/pipeline.schema.json; do
    grep -q gaussian_blur "$prefix/share/$file"
done
