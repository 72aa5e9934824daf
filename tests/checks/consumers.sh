#!/usr/bin/env bash
# consumers.sh SOURCE WORK PYTHON: packages the release that install.sh built in WORK, and builds and
# runs applications outside the checkout, against the package and through FetchContent.
set -euxo pipefail

source=$1
work=$2
python=$3
examples=$source/apps/examples
outside=$(mktemp -d)
trap 'rm -rf "$outside"' EXIT
cd "$outside"

# The main job: the 3:2 sample photo becomes a PNG that is 400 pixels wide.
check_thumbnail() {
    rm -f small.png
    "$1" "$work/use/lake.jpg" small.png
    file small.png | grep -F 'PNG image data, 400 x 267, 8-bit/color RGB'
}

# build_project NAME [CMAKE_OPTION...]
build_project() {
    cp -r "$examples/$1" "$1"
    cp "$examples/thumbnail.c" "$1"
    cmake -S "$1" -B "$1/build" "${@:2}"
    cmake --build "$1/build" --parallel 2
}

cpack --config "$work/build/CPackConfig.cmake" -B package
dpkg-deb --field package/weft_*.deb Depends | grep -F 'pocl-opencl-icd | opencl-icd' | grep libjpeg
dpkg-deb --extract package/weft_*.deb root
prefix=$outside/root/usr
libdir=$(dirname "$(find "$prefix" -name libweft.so)")
"$prefix/bin/weft" check web

readelf --dynamic "$libdir/libweft.so" | grep -F 'soname: [libweft.so.0]'
# What is exported is exactly what the headers declare.
diff <(nm --dynamic --defined-only --format=just-symbols "$libdir/libweft.so" | sort) \
    <(cat "$prefix"/include/weft/*.h | grep -v '^#' | grep -Pzo 'WEFT_API [^(]*?\Kweft_\w+(?=\()' |
        tr '\0' '\n' | sort)
test -z "$(nm --extern-only --defined-only --format=just-symbols "$libdir/libweft.a" | sed /^weft_/d)"

strict=(-fsyntax-only -pedantic -Wall -Wextra -Werror -I "$prefix/include"
    -DCL_TARGET_OPENCL_VERSION=120)
for header in "$prefix"/include/weft/*.h; do
    cc -x c -std=c99 "${strict[@]}" - <<<"#include <weft/${header##*/}>"
    c++ -x c++ -std=c++11 "${strict[@]}" - <<<"#include <weft/${header##*/}>"
done
cc -M -I "$prefix/include" -x c - <<<'#include <weft/weft.h>' >included
test "$(grep -c /CL/ included)" = 0

export PKG_CONFIG_PATH=$libdir/pkgconfig
read -ra flags < <(pkg-config --cflags --libs weft)
cc "$examples/thumbnail.c" "${flags[@]}" -o from-c
c++ -x c++ "$examples/thumbnail.c" "${flags[@]}" -o from-c++
LD_LIBRARY_PATH=$libdir check_thumbnail ./from-c
LD_LIBRARY_PATH=$libdir check_thumbnail ./from-c++
read -ra flags < <(pkg-config --static --cflags --libs weft)
cc "$examples/thumbnail.c" "${flags[@]/#-lweft/-l:libweft.a}" -o from-archive
check_thumbnail ./from-archive

build_project installed -DCMAKE_PREFIX_PATH="$prefix"
check_thumbnail installed/build/thumbnail
check_thumbnail installed/build/thumbnail-static

test "$(LD_LIBRARY_PATH=$libdir "$python" "$examples/weft_numpy.py")" = '(180, 280, 3) True'

# A repository of the sources as they are now, committed or not.
mkdir repository
cp -r "$source"/{CMakeLists.txt,core,filters,kernels,pipelines} repository
git -C repository init --quiet --initial-branch main
git -C repository add .
git -C repository -c user.name=test -c user.email= -c commit.gpgsign=false commit --quiet -m Sources
build_project fetched -DWEFT_URL="file://$outside/repository" -DCMAKE_BUILD_TYPE=Debug
check_thumbnail fetched/build/thumbnail
