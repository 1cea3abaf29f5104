#!/usr/bin/env bash
# `warehouses.sh COMMAND [ARGS...]` runs COMMAND while PostgreSQL, Trino and a BigQuery emulator serve on loopback.
# CROSSFOOT_WAREHOUSES picks some of postgresql, trino and bigquery. COMMAND finds them as host:port in
# CROSSFOOT_TEST_POSTGRESQL (user and database `crossfoot`, with PGPASSWORD), CROSSFOOT_TEST_TRINO and
# BIGQUERY_EMULATOR_HOST. It may call `warehouses.sh --kill SERVER` and `--restart SERVER`, for postgresql or worker.
set -euo pipefail
scripts=$(dirname "${BASH_SOURCE[0]}")
# shellcheck source=scripts/environment.sh
source "$scripts/environment.sh"

# Far from UTC, so that a query that relies on a server's own zone goes wrong.
zone=Asia/Kathmandu

# PostgreSQL refuses to run as root.
unprivileged=(env)
((EUID != 0)) || unprivileged=(setpriv --reuid "$(id -u nobody)" --regid "$(id -g nobody)" --clear-groups)

free_ports() {
  "$tools/bin/python" -c 'import socket, sys
held = [socket.create_server(("127.0.0.1", 0)) for _ in range(int(sys.argv[1]))]
print(*(each.getsockname()[1] for each in held))' "$1"
}

configure_postgresql() {
  local data=$home/postgresql/data
  mkdir "$home/postgresql"
  echo "$PGPASSWORD" >"$home/postgresql/password"
  chmod 700 "$home/postgresql"
  ((EUID != 0)) || chown -R nobody "$home/postgresql"
  # A linguistic collation, as most databases have: 'a' sorts before 'B'.
  (cd "$home" && "${unprivileged[@]}" "$tools/bin/initdb" --pgdata "$data" --no-sync --username crossfoot \
    --auth scram-sha-256 --pwfile "$home/postgresql/password" --encoding UTF8 --locale C --locale-provider icu \
    --icu-locale en-US && "${unprivileged[@]}" "$tools/bin/postgres" --single -D "$data" postgres \
    <<<'CREATE DATABASE crossfoot') >"$home/initdb.log" 2>&1 || fail "$(tail "$home/initdb.log")" "initdb failed."
  cat >>"$data/postgresql.conf" <<SETTINGS
listen_addresses = '127.0.0.1'
port = $1
unix_socket_directories = ''
dynamic_shared_memory_type = mmap
fsync = off
timezone = '$zone'
datestyle = 'SQL, DMY'
extra_float_digits = 0
SETTINGS
}

# Takes the node's name, its port and the coordinator's port.
configure_trino() {
  local node=$home/$1 plugin
  mkdir -p "$node/etc/catalog" "$node/plugin" "$home/lake"
  for plugin in memory tpch iceberg; do ln -s "$tools/opt/trino-server/plugin/$plugin" "$node/plugin/"; done
  echo connector.name=tpch >"$node/etc/catalog/tpch.properties"
  printf '%s\n' connector.name=memory memory.max-data-per-node=512MB memory.splits-per-node=2 \
    >"$node/etc/catalog/memory.properties"
  # Files, unlike memory, outlive the worker and count as bytes scanned.
  printf '%s\n' connector.name=iceberg iceberg.catalog.type=TESTING_FILE_METASTORE \
    "hive.metastore.catalog.dir=file://$home/lake" >"$node/etc/catalog/iceberg.properties"
  echo io.trino=WARN >"$node/etc/log.properties"
  cat >"$node/etc/config.properties" <<SETTINGS
node.environment=test
node.id=$1
node.bind-ip=127.0.0.1
node.internal-address=127.0.0.1
http-server.http.port=$2
http-server.log.enabled=false
discovery.uri=http://127.0.0.1:$3
log.levels-file=etc/log.properties
node-scheduler.include-coordinator=false
task.concurrency=1
task.info.max-age=30s
query.min-expire-age=30s
query.max-history=20
query.remote-task.max-error-duration=5s
SETTINGS
  # The detector would shun a restarted worker for a while.
  if [[ $1 == coordinator ]]; then echo failure-detector.enabled=false; else echo coordinator=false; fi \
    >>"$node/etc/config.properties"
}

# Left to itself, the emulator downloads two of DuckDB's extensions when first asked anything. So it is given plain
# tables in place of DuckLake's, and no geography functions.
offline_emulator='import duckdb
from local_bigquery import cli
from local_bigquery.engine import database

class Connection:
    def __init__(self, config, connect=duckdb.connect):
        self.plain = connect(config={"autoinstall_known_extensions": False})
        self.plain.execute("SET GLOBAL TimeZone = ?", [config["TimeZone"]])
    def __getattr__(self, name):
        return getattr(self.plain, name)
    def execute(self, sql):
        return None if sql.startswith(("SET ducklake", "INSTALL spatial")) else self.plain.execute(sql)

duckdb.connect = Connection
database._attach = lambda to, project: to.execute(f"ATTACH IF NOT EXISTS {":memory:"!r} AS {database.quote(project)}")
cli.main()'

# Job control gives each server a process group of its own, so that Ctrl-C reaches COMMAND first.
start() {
  local command
  case $1 in
    postgresql) command=("${unprivileged[@]}" "$tools/bin/postgres" -D "$home/postgresql/data") ;;
    bigquery)
      command=("$tools/bin/python" -c "$offline_emulator" --host 127.0.0.1 --port "${BIGQUERY_EMULATOR_HOST#*:}"
        --grpc-port 0 --project test --data-dir "$home/bigquery")
      ;;
    # Every query brings new classes and is soon over, so the optimising compiler would only take a core.
    coordinator | worker)
      command=("$tools/lib/jvm/bin/java" -Xms512M -Xmx2G -Xss8M -XX:+UseSerialGC -XX:TieredStopAtLevel=1
        -XX:ReservedCodeCacheSize=512M -XX:MetaspaceSize=512M -XX:-UsePerfData -XX:+ExitOnOutOfMemoryError
        -XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote -Djdk.attach.allowAttachSelf=true
        -Djava.io.tmpdir="$home/$1" -Duser.timezone="$zone" -Dfile.encoding=UTF-8 -Dconfig=etc/config.properties
        -cp "$tools/opt/trino-server/lib/*" io.trino.server.TrinoServer)
      ;;
  esac
  mkdir -p "$home/$1"
  set -m
  (cd "$home/$1" && exec "${command[@]}") >>"$home/$1.log" 2>&1 </dev/null &
  echo $! >"$home/$1.pid"
  disown
  set +m
}

# A process that has ended stays listed until its parent collects it.
is_alive() {
  [[ $(ps -o state= -p "$1") == [^Z]* ]]
}

# Takes a server and a signal. Each of PostgreSQL's processes leads a group of its own, so they are found by parent.
stop() {
  [[ -e $home/$1.pid ]] || return 0
  local processes process
  processes=("$(<"$home/$1.pid")")
  if kill -STOP "${processes[0]}" 2>/dev/null; then
    for process in $(pgrep -P "${processes[0]}"); do processes+=("$process"); done
    kill "-$2" "${processes[@]}" 2>/dev/null || true
    kill -CONT "${processes[0]}" 2>/dev/null || true
    for process in "${processes[@]}"; do
      while is_alive "$process"; do sleep 0.05; done
    done
  fi
  rm "$home/$1.pid"
  [[ $1 != postgresql ]] || rm -f "$home/postgresql/data/postmaster.pid"
}

# Takes a URL, and a Trino statement if there is one. Succeeds if no page of the answer holds an error.
answers() {
  "$tools/bin/python" -c 'import json, sys, urllib.request as web
url, body = sys.argv[1], sys.argv[2].encode() or None
while url:
    request = web.Request(url, body, {"X-Trino-User": "test"})
    page = json.load(web.build_opener(web.ProxyHandler({})).open(request, timeout=20))
    assert "error" not in page
    url, body = page.get("nextUri"), None' "$1" "${2:-}" 2>/dev/null
}

is_ready() {
  local statements=http://${CROSSFOOT_TEST_TRINO:-}/v1/statement address=${CROSSFOOT_TEST_POSTGRESQL:-}
  case $1 in
    postgresql) "$tools/bin/pg_isready" --quiet --host 127.0.0.1 --port "${address#*:}" --username crossfoot ;;
    bigquery) answers "http://$BIGQUERY_EMULATOR_HOST/bigquery/v2/projects/test/datasets" ;;
    coordinator) answers "$statements" "SET SESSION query_max_run_time = '1m'" ;;
    # Only a worker that the coordinator has listed can scan a table.
    worker) answers "$statements" 'SELECT max(name) FROM tpch.tiny.nation' ;;
  esac
}

await() {
  local deadline=$((SECONDS + 300))
  until is_ready "$1"; do
    is_alive "$(<"$home/$1.pid")" || fail "$(tail -n 30 "$home/$1.log")" "The $1 server stopped before it was ready."
    ((SECONDS < deadline)) || fail "$(tail -n 30 "$home/$1.log")" "The $1 server was not ready after five minutes."
    sleep 0.5
  done
}

# PostgreSQL gives back its shared memory only if it is let.
clean_up() {
  trap '' HUP INT TERM
  stop postgresql QUIT
  for server in worker coordinator bigquery; do stop "$server" KILL; done
  rm -rf "$home"
}

(($#)) || fail "Usage: $0 COMMAND [ARGS...]"
if [[ $1 == --kill || $1 == --restart ]]; then
  home=${CROSSFOOT_TEST_SERVERS:-}
  [[ $home && ${2:-} =~ ^(postgresql|worker)$ && -d $home/$2 ]] || fail "$1 takes postgresql or worker, once started."
  tools=$(<"$home/tools")
  stop "$2" KILL
  if [[ $1 == --restart ]]; then
    start "$2"
    await "$2"
  fi
  exit
fi

IFS=', ' read -r -a engines <<<"${CROSSFOOT_WAREHOUSES:-postgresql trino bigquery}"
for engine in "${engines[@]}"; do
  [[ $engine =~ ^(postgresql|trino|bigquery)$ ]] ||
    fail "CROSSFOOT_WAREHOUSES may name postgresql, trino and bigquery, not '$engine'."
done

# Root's home is closed to the user that PostgreSQL then runs as.
mkdir -p "$cache"
"${unprivileged[@]}" test -x "$cache" || cache=/var/cache/crossfoot-dev
# Kept off PATH, so that COMMAND does not pick up this environment's Python or Java.
tools=$(PIP_ROOT_USER_ACTION=ignore environment_for "$scripts/warehouse-tools.yml")

home=$(mktemp -d /tmp/crossfoot-warehouses.XXXXXX)
trap clean_up EXIT
trap 'exit 129' HUP
trap 'exit 130' INT
trap 'exit 143' TERM
chmod 711 "$home"
echo "$tools" >"$home/tools"
export CROSSFOOT_TEST_SERVERS=$home
unset CROSSFOOT_TEST_POSTGRESQL CROSSFOOT_TEST_TRINO BIGQUERY_EMULATOR_HOST
# The user's own settings and credentials are for other servers.
unset "${!PG@}" "${!TRINO_@}"

read -r postgresql_port coordinator_port worker_port bigquery_port < <(free_ports 4)
servers=()
for engine in "${engines[@]}"; do
  case $engine in
    postgresql)
      PGPASSWORD=$("$tools/bin/python" -c 'import secrets; print(secrets.token_hex(12))')
      export PGPASSWORD CROSSFOOT_TEST_POSTGRESQL=127.0.0.1:$postgresql_port
      configure_postgresql "$postgresql_port"
      servers+=(postgresql)
      ;;
    trino)
      export CROSSFOOT_TEST_TRINO=127.0.0.1:$coordinator_port
      configure_trino coordinator "$coordinator_port" "$coordinator_port"
      configure_trino worker "$worker_port" "$coordinator_port"
      servers+=(coordinator worker)
      ;;
    bigquery)
      export BIGQUERY_EMULATOR_HOST=127.0.0.1:$bigquery_port
      servers+=(bigquery)
      ;;
  esac
done
for server in "${servers[@]}"; do start "$server"; done
for server in "${servers[@]}"; do await "$server"; done

"$@"
