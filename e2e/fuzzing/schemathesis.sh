#!/usr/bin/env bash
# schemathesis.sh NODE MAIN SCHEMATHESIS [OPTION…]: starts a server in the working folder and fuzzes its routes.
set -euo pipefail
node=$1 main=$2 schemathesis=$3
shift 3

"$node" "$main" serve >server.log 2>&1 &
until grep -q 'is running' server.log; do kill -0 $! && sleep 0.2; done
"$node" "$main" check skill:./notes >check.log

"$schemathesis" run "http://127.0.0.1:$STILLSAFE_PORT/openapi.json" --header "Authorization: Bearer $STILLSAFE_TOKEN" \
  --checks not_a_server_error --max-redirects 0 --suppress-health-check all --warnings off --no-shrink --no-color \
  --generation-database none --request-timeout 60 "$@"
