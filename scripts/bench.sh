#!/usr/bin/env bash
# Called by ./dev bench, in the build environment. Installs the peers and the tools, then runs bench/.
set -euo pipefail
# shellcheck source=scripts/environment.sh
source scripts/environment.sh

peers=(@malloydata/malloy@0.0.431 @cubejs-backend/schema-compiler@1.7.43 @cubejs-backend/duckdb-driver@1.7.43)
install_from_npm peers "${peers[@]}"

tools=$(environment_for bench/tools.yml)
if ! cmp --silent bench/peers/requirements.txt "$tools/.requirements"; then
  "$tools/bin/pip" install --quiet --no-deps --root-user-action ignore --requirement bench/peers/requirements.txt >&2 ||
    fail "Could not install MetricFlow with pip."
  cp bench/peers/requirements.txt "$tools/.requirements"
fi

CROSSFOOT_BENCH_PEERS=$(npm_prefix peers "${peers[@]}")
export CROSSFOOT_BENCH_PEERS CROSSFOOT_BENCH_DATA=$cache/bench-data PATH=$tools/bin:$PATH
CROSSFOOT_PROGRAM=$(realpath "${CROSSFOOT_PROGRAM:-build/release/crossfoot}")
export CROSSFOOT_PROGRAM PYTHONPYCACHEPREFIX=$cache/bench-bytecode
exec python -u -m bench "$@"
