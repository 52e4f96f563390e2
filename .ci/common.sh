# shellcheck shell=bash
# Shared by the stages. Each builds in its own folder under build-ci/.
source "$(dirname "${BASH_SOURCE[0]}")/../tools/scripts/common.sh"

cd "$root"
out=$root/build-ci
mkdir -p "$out"

# libomp 14 leaks when it resizes a team that it has kept. A suppression would hide our helpers' leaks too.
export KMP_HOT_TEAMS_MAX_LEVEL=0

# With llvm, the sanitizers' reports have function names.
need_clang() {
    need_for_tests clang llvm libclang-rt-dev libomp-dev "$@"
}

# configure_sanitized FOLDER SANITIZERS [CMAKE_OPTION...]: clang, optimised, with assertions.
# Peers are not instrumented, and leaving them out proves that the project does without them.
configure_sanitized() {
    CC=clang CXX=clang++ configure "$root" "$1" -DOVERLAP_SANITIZE="$2" -DOVERLAP_WERROR=ON \
        -DCMAKE_BUILD_TYPE=Debug -DCMAKE_{C,CXX}_FLAGS_DEBUG="-O1 -gline-tables-only" \
        -DOVERLAP_PEERS=OFF "${@:3}"
}
