#!/bin/sh
# usage: fuzz/run.sh parser|files|recheck [SECONDS]. It needs a C++ compiler, for libFuzzer.
set -eu
cd "$(dirname "$0")"
part=$1
host=$(rustc -vV | sed -n 's/^host: //p')
corpus=target/corpus/$part
mkdir -p "$corpus" target/found

case $part in
recheck) cp ../proofs/certificates/*.json "$corpus" ;;
parser)
    awk -F'"' -v to="$corpus/" '/^statement = / { close(to n); n++ } /^(statement|for) = / { print $2 > (to n) }' ../proofs/*.toml
    awk -F'"' -v to="$corpus/typed" '/^ *\("/ { gsub(/\\\\/, "\\"); print $2 "<=1\nx,y,p,q in (0,1)\ng(s)=s^2" > (to NR) }' ../src/notation/tests/mod.rs
    ;;
files)
    awk -v to="$corpus/claim" '/^\[\[claim/ { close(to n); n++ } n { print > (to n) }' ../proofs/*.toml
    printf 'n = 1\ntrain = [0.5, "1/2"]\ntest = [1, 0]\nloss = [[0, 1]]\nalgorithm = { gibbs = 2 }\nrange = [0, 2]\n' >"$corpus/problem"
    printf 'Title\nlabel;p\na;25%%\n"b";0,75\ntotal;1\n' >"$corpus/table"
    printf 't,eta,sigma\n1,0.5,1\n2,1/2,1e-3\n' >"$corpus/schedule"
    printf '{"p": [["a", 0.5], {"k": "b", "v": 0.5}]}' >"$corpus/json"
    printf "\223NUMPY\001\000\070\000{'descr': '<i2', 'fortran_order': False, 'shape': (2,)}\n\001\000\000\000" >"$corpus/npy"
    ;;
*) echo "error: the parts are parser, files and recheck" >&2 && exit 2 ;;
esac

coverage="-Cpasses=sancov-module -Cllvm-args=-sanitizer-coverage-level=3 -Cllvm-args=-sanitizer-coverage-pc-table"
RUSTFLAGS="$coverage -Cllvm-args=-sanitizer-coverage-inline-8bit-counters -Cllvm-args=-sanitizer-coverage-trace-compares" \
    cargo build --release --target "$host" --features engine --example fuzz
PINSKER_FUZZ=$part "target/$host/release/examples/fuzz" "$corpus" -max_total_time="${2:-600}" -max_len=2000 \
    -fork=1 -ignore_crashes=1 -timeout=5 -rss_limit_mb=1024 -artifact_prefix="target/found/$part-"
