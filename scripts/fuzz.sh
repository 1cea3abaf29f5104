#!/usr/bin/env bash
# Called by ./dev test fuzz, with the targets to run or none for all. Each runs for CROSSFOOT_FUZZ_SECONDS on a core of
# its own, and goes on from the inputs that it kept before. What it finds is written to tests/fuzz/finds, and so
# becomes a test.
set -euo pipefail
# shellcheck source=scripts/environment.sh
source scripts/environment.sh

work=$cache/fuzz
# A stack for each allocation takes a sixth of the time. The sanitized tests give them when they replay a find.
export ASAN_OPTIONS=malloc_context_size=0

fuzz() {
  local target=$1 log=$work/$1.log length=300
  [[ $target == question || $target == period ]] || length=3000
  mkdir -p "$work/$target"
  if FUZZ_TARGET=$target FUZZ_CORPUS=$work/$target build/sanitize/crossfoot_fuzz "$work/$target" \
    -max_total_time="${CROSSFOOT_FUZZ_SECONDS:-720}" -max_len=$length -timeout=30 -report_slow_units=30 \
    -rss_limit_mb=4096 -detect_leaks=0 -dict="$work/$target.words" -artifact_prefix="tests/fuzz/finds/$target-" >"$log" 2>&1; then
    echo "$target: $(tail -n 1 "$log")"
  else
    grep -v -E '^(#[0-9]+\s+(NEW|REDUCE|pulse)|\s+NEW_FUNC)' "$log" | tail -n 60
    return 1
  fi
}

# Takes a pattern and files. libFuzzer splices these words into its inputs.
dictionary() {
  grep -h -o -E "$@" | tr -d '"' | sort -u | sed 's/.*/"&"/'
}

if [[ ${1:-} == --one ]]; then
  fuzz "$2"
  exit
fi
mkdir -p "$work" tests/fuzz/finds
(($#)) || set -- question period plan model mcp
dictionary '[a-z]{2,20}' src/language/{english,analyses,conversation}.words | sed 's/^"/" /' >"$work/question.words"
dictionary '"[a-z ]{2,20}"' src/language/period*.cpp | sed 's/^"/" /' >"$work/period.words"
build/sanitize/crossfoot schema | dictionary '"[a-z_]{2,30}"' >"$work/plan.words"
dictionary '"[a-z_ ]{2,30}"' src/modelfile/*.cpp >"$work/model.words"
dictionary '"[a-zA-Z_/]{2,30}"' src/mcp/*.cpp src/tools/tools.json >"$work/mcp.words"
printf '%s\n' "$@" | xargs -P "$(getconf _NPROCESSORS_ONLN)" -n 1 "$0" --one
