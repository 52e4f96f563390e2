# shellcheck shell=bash
# Shared by the scripts here and in .ci: installing what is missing, and building.

set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc 2>/dev/null || getconf _NPROCESSORS_ONLN)}

say() {
    printf '==> %s\n' "$*" >&2
}

die() {
    printf 'error: %s\n' "$*" >&2
    exit 1
}

has_command() {
    command -v "$1" >/dev/null
}

has_header() {
    has_command "${CC:-cc}" && "${CC:-cc}" -E -x c -include "$1" /dev/null >/dev/null 2>&1
}

has_module() {
    has_command pkg-config && pkg-config --exists "$1"
}

# Whether a Debian package, or something that does its job, is here.
is_present() {
    case $1 in
    gcc) has_command "${CC:-cc}" ;;
    g++) has_command "${CXX:-c++}" ;;
    libc6-dev) has_header stdio.h ;;
    libcsv-dev) has_header csv.h ;;
    zlib1g-dev) has_module zlib ;;
    libxxhash-dev) has_module libxxhash ;;
    libbenchmark-dev | libbullet-dev | libcmocka-dev | libjansson-dev | libjemalloc-dev)
        local module=${1#lib}
        has_module "${module%-dev}"
        ;;
    nodejs) has_command node ;;
    node-typescript) has_command tsc ;;
    chromium | clang | clang-format | clang-tidy | cmake | file | git | make | pkg-config | shellcheck)
        has_command "$1"
        ;;
    *) [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$1" 2>/dev/null) == installed ]] ;;
    esac
}

# Installs whichever of these Debian packages are missing, saying so first.
need() {
    local package missing=() sudo=()
    for package; do
        is_present "$package" || missing+=("$package")
    done
    ((${#missing[@]})) || return 0

    has_command apt-get ||
        die "install your system's equivalents of these Debian packages, then try again: ${missing[*]}"
    if ((EUID != 0)); then
        has_command sudo || die "as root, run this, then try again: apt-get install ${missing[*]}"
        sudo=(sudo)
    fi
    say "Installing with ${sudo[*]:+sudo }apt-get: ${missing[*]}"
    # One unreachable source fails the update, though the packages may all come from others.
    "${sudo[@]}" apt-get update -qq >&2 || say "Some package lists could not be updated"
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# conda_create PREFIX PACKAGE...: installs from conda-forge, with whichever client is here.
conda_create() {
    local client
    for client in micromamba mamba conda; do
        has_command "$client" || continue
        say "Installing with $client, into $1: ${*:2}"
        "$client" create --yes --quiet --prefix "$1" --override-channels --channel conda-forge "${@:2}" >&2
        return
    done
    die "these come from conda-forge, which needs micromamba, mamba or conda on PATH: ${*:2}
Install one (micromamba is a single file: see \"Micromamba Installation\" in the Mamba manual) and try again."
}

# What the command line is built with, and any further packages.
need_for_tools() {
    need gcc g++ libc6-dev make cmake pkg-config \
        libbenchmark-dev libcsv-dev libjansson-dev libjemalloc-dev libxxhash-dev zlib1g-dev "$@"
}

need_for_tests() {
    need_for_tools libcmocka-dev "$@"
}

# configure SOURCE FOLDER [CMAKE_OPTION...]
configure() {
    cmake -S "$1" -B "$2" --log-level=NOTICE -DCMAKE_RULE_MESSAGES=OFF "${@:3}" >&2
}

# build FOLDER [TARGET...]
build() {
    say "Building in ${1#"$root/"}"
    cmake --build "$1" --parallel "$jobs" ${2:+--target} "${@:2}" >&2
}

# declared_functions INCLUDE_FOLDER: what the library must export, sorted.
declared_functions() {
    sed -n 's/^OVL_API [^(]*\b\(ovl_[a-z0-9_]*\)(.*/\1/p' "$1"/overlap/*.h | sort
}
