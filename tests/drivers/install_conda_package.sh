#!/bin/sh
# Usage: install_conda_package.sh PREFIX PACKAGE
# Installs a conda-forge package and its dependencies in the directory PREFIX.
if ! command -v micromamba >/dev/null; then
    cat >&2 <<END
$2 comes from conda-forge, which needs micromamba. Download
  https://conda.anaconda.org/conda-forge/linux-64/micromamba-2.9.0-0.tar.bz2
(linux-aarch64 on Arm), and unpack its bin/micromamba into a directory of your PATH.
END
    exit 2
fi
echo "==> Installing $2 in $1"
exec micromamba create --yes --quiet --prefix "$1" --override-channels --channel conda-forge "$2"
