#!/usr/bin/env bash
# Usage: install.sh DRIVERS_DIRECTORY
# Installs other OpenCL drivers, each in a subdirectory. The system's list of drivers is unchanged:
# a program sees one of them with OCL_ICD_VENDORS=DRIVERS_DIRECTORY/NAME/vendors.
set -euo pipefail

if (($# != 1)); then
    echo "Usage: $0 DRIVERS_DIRECTORY" >&2
    exit 2
fi
mkdir -p "$1"
drivers_directory=$(realpath "$1")

# register_driver NAME LIBRARY
register_driver() {
    if [[ ! -f $2 ]]; then
        echo "install.sh: the package for $1 has no $2" >&2
        exit 1
    fi
    mkdir -p "$drivers_directory/$1/vendors"
    echo "$2" >"$drivers_directory/$1/vendors/$1.icd"
}

is_registered() {
    [[ -f $drivers_directory/$1/vendors/$1.icd ]]
}

# install_conda_driver NAME PACKAGE LIBRARY_PATH
install_conda_driver() {
    is_registered "$1" && return
    "$(dirname "$0")/install_conda_package.sh" "$drivers_directory/$1" "$2"
    register_driver "$1" "$drivers_directory/$1/$3"
}

# The package is only unpacked, since installing it would add its drivers to the system's list.
install_rusticl() {
    local directory=$drivers_directory/rusticl
    is_registered rusticl && return
    if ! command -v apt-get >/dev/null; then
        echo "==> Skipping rusticl, which needs apt-get"
        return
    fi
    echo "==> Unpacking mesa-opencl-icd in $directory"
    mkdir -p "$directory"
    (cd "$directory" && rm -f ./*.deb && apt-get download -qq mesa-opencl-icd && dpkg-deb -x ./*.deb .)
    register_driver rusticl "$(find "$directory" -name libRusticlOpenCL.so.1)"
}

install_conda_driver pocl-5 pocl-cpu=5.0 lib/libpocl.so.2
install_conda_driver pocl-7 pocl-cpu=7 lib/libpocl.so.2
[[ $(uname -m) != x86_64 ]] ||
    install_conda_driver intel intel-opencl-rt lib/intel-ocl-cpu/libintelocl.so
install_rusticl
