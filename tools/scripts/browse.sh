# shellcheck shell=bash
# Shared by the scripts that draw a page in Chromium. `scratch` is a folder that goes when they end.

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# browse CHROMIUM_ARGUMENT...
browse() {
    local flags=(--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
        --disable-component-update --disable-sync "--user-data-dir=$scratch/profile")
    if ((EUID == 0)); then
        flags+=(--no-sandbox) # it will not start as root otherwise
    fi
    if ! chromium "${flags[@]}" "$@" 2>"$scratch/log"; then
        cat "$scratch/log" >&2
        exit 2
    fi
}
