#!/usr/bin/env bash
# Runs the Ajv that `./dev test` installed. Give it absolute paths.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
# shellcheck source=scripts/environment.sh
source scripts/environment.sh

prefix=$(ajv_prefix)
[[ -e $prefix/.complete ]] || fail "Ajv is not installed. ./dev test installs it."
enter_build_environment
exec "$prefix/node_modules/.bin/ajv" "$@"
