# shellcheck shell=bash
# Shared by the stages that compare digests of events between builds of tests/standalone.
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

count=3000
frames=12
worlds=60
reference=

# variant NAME COMPILER BUILD_TYPE [CMAKE_OPTION...]: builds it, as the one that `check` runs.
variant() {
    folder=$out/standalone/$1
    CC=$2 configure tests/standalone "$folder" -DCMAKE_BUILD_TYPE="$3" -DOVERLAP_WERROR=ON "${@:4}"
    build "$folder"
}

# check KERNEL THREADS [EMULATOR...]: the first sets the reference.
check() {
    local result=$folder/$1.txt suffix=
    [[ ! -e $folder/digests.exe ]] || suffix=.exe
    {
        "${@:3}" "$folder/digests$suffix" "$1" "$2" "$count" "$frames"
        # The random worlds choose their own kernels and threads.
        "${@:3}" "$folder/random_worlds$suffix" --digest --worlds "$worlds"
        "${@:3}" "$folder/play_files$suffix" tests/compatibility/files/{save-1.save,recording-1.ovl} | tr -d '\r' | cksum
    } >"$result"
    [[ $reference ]] || cat "$result"
    diff -u --strip-trailing-cr "${reference:=$result}" "$result" || die "the digests differ"
    say "Same digests: ${folder##*/}, kernel $1, threads $2"
}
