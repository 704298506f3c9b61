#!/usr/bin/env bash
# Rewrites testdata/released/TOPIC.json with what a release does for lines/TOPIC.txt. Build this tree's tests first.
# usage: test/released/regenerate.sh BUILD_DIRECTORY_OF_THE_RELEASE TOPIC
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

cmake --install "${1:?name the build directory of a release}" --prefix "$work" >/dev/null
cmake -S "$root/test/consumer" -B "$work/consumer" -DCMAKE_PREFIX_PATH="$work" \
  -DCMAKE_RUNTIME_OUTPUT_DIRECTORY="$work/bin" >/dev/null
cmake --build "$work/consumer" --target released_program >/dev/null
PROFILT_RELEASED=$work/bin PROFILT_RELEASED_TOPIC=${2:?name a topic} "$root/build/test/profilt_tests" '[regenerate]'
