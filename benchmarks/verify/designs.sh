#!/bin/sh
# Verifies every built-in design with no arguments, timed, and then under ThreadSanitizer with each
# compiler. Arguments go to each `verify`: try `--pools ring --budget 1`.
set -eu
poolbench=$(dirname "$0")/../../build/poolbench

start=$(date +%s)
"$poolbench" verify "$@"
echo "All engines took $(($(date +%s) - start)) s."
for compiler in gcc clang; do
    "$poolbench" verify --engines tsan --cc "$compiler" "$@"
done
