#!/bin/sh
# Installs what building GMP and MPFR from source needs, and this machine lacks.
set -eu

has() { command -v "$1" >/dev/null 2>&1; }

if ! has cargo; then
    echo "error: cargo was not found; install Rust from https://rustup.rs" >&2
    exit 1
fi

missing=""
has m4 || missing="$missing m4"
has cc || missing="$missing gcc"
has cmp || missing="$missing diffutils"

if [ -n "$missing" ]; then
    as_root=""
    [ "$(id -u)" -eq 0 ] || as_root="sudo"
    echo "Installing:$missing (needed to build GMP and MPFR)" >&2
    # shellcheck disable=SC2086 # $missing is a list of words, and $as_root may be empty
    if has apt-get; then
        has cc || missing="$missing libc6-dev"
        $as_root apt-get update -qq
        $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq $missing
    elif has dnf; then
        $as_root dnf install -y $missing
    elif has brew; then
        brew install $missing
    else
        echo "error: none of apt-get, dnf and brew was found; install$missing and try again" >&2
        exit 1
    fi
fi

if [ ! -d "${CARGO_TARGET_DIR:-target}" ]; then
    echo "The first build compiles and tests GMP and MPFR, which takes several minutes." >&2
fi
