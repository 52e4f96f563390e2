# shellcheck shell=bash
# Shared by the checks. Each takes a finished release build, and works in a folder outside the checkout.
source "$(dirname "${BASH_SOURCE[0]}")/../../tools/scripts/common.sh"

(($# == 1)) || die "usage: $0 BUILD_FOLDER"
built=$(realpath "$1")
here=$root/tests/packaging
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# The README's example is its first C block, and the next text block is what it prints.
awk '/^```c$/ {inside = 1; next} inside && /^```/ {exit} inside' "$root/README.md" >example.c
awk '/^```c$/ {after = 1} after && /^```text$/ {inside = 1; next} inside && /^```/ {exit} inside' \
    "$root/README.md" >example.txt
[[ -s example.c && -s example.txt ]] || die "README.md has no C example followed by its output"

expect_example_output() {
    "$@" | diff -u "$scratch/example.txt" - || die "$* does not print what README.md says"
}

# expect_none COMPLAINT: fails if there is any standard input, and shows it.
expect_none() {
    local found
    found=$(cat)
    [[ -z $found ]] || die "$1:"$'\n'"$found"
}

# Like grep -v, but leaving nothing is no failure.
except() {
    sed -E "/$1/d"
}

needed_libraries() {
    objdump -p "$1" | awk '$1 == "NEEDED" {print $2}'
}

# Installs to ./prefix by way of another name, so that every check also proves the tree relocatable.
install_and_move() {
    cmake --install "$built" --prefix "$scratch/first" >/dev/null
    mv first prefix
    libraries=$(dirname "$(find "$scratch/prefix" -name liboverlap.a)")
    export PKG_CONFIG_PATH=$libraries/pkgconfig
}

# copy_consumer NAME: the CMake project in this folder's NAME, with the README's example.
copy_consumer() {
    cp -R "$here/$1" .
    cp example.c "$1"
}
