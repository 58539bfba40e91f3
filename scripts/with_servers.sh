#!/usr/bin/env bash
# Run a command beside throwaway Redis and PostgreSQL servers, named in TEST_REDIS_URL and TEST_POSTGRES_URL.
set -euo pipefail

if [ $# -eq 0 ]; then
    echo "usage: $0 COMMAND..." >&2
    exit 2
fi

postgres_bin=$(printf '%s\n' /usr/lib/postgresql/*/bin | sort -V | tail -n 1)
if ! command -v redis-server >/dev/null || [ ! -x "$postgres_bin/initdb" ]; then
    echo "$0: the servers are not installed; run: apt-get install redis-server postgresql" >&2
    exit 2
fi

# Not under TMPDIR, which the postgres user may be unable to enter.
folder=$(mktemp -d /tmp/langchain-compat-servers.XXXXXX)
servers=()

stop() {
    for server in "${servers[@]}"; do
        kill -INT "$server" 2>/dev/null && wait "$server" || true
    done
    rm -rf "$folder"
}
trap stop EXIT
trap 'exit 130' INT
trap 'exit 143' TERM

free_port() {
    python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])'
}

# wait_for LOG COMMAND...: wait until the server that was started last answers.
wait_for() {
    for _ in $(seq 300); do
        "${@:2}" >/dev/null 2>&1 && return
        kill -0 "${servers[-1]}" 2>/dev/null || break
        sleep 0.1
    done
    echo "$0: a server did not start:" >&2
    cat "$1" >&2
    exit 1
}

redis_port=$(free_port)
redis-server --bind 127.0.0.1 --port "$redis_port" --dir "$folder" --save '' >"$folder/redis.log" 2>&1 &
servers+=($!)
wait_for "$folder/redis.log" redis-cli -h 127.0.0.1 -p "$redis_port" ping

# PostgreSQL refuses to run as root. setpriv, unlike su, becomes the server, so its id is the one that we stop.
as_owner=(env -C "$folder")
if [ "$(id -u)" -eq 0 ]; then
    chown postgres "$folder"
    as_owner+=(setpriv --reuid postgres --regid postgres --clear-groups)
fi
"${as_owner[@]}" "$postgres_bin/initdb" -D data -U postgres --auth trust --encoding UTF8 --no-locale --no-sync >/dev/null
postgres_port=$(free_port)
"${as_owner[@]}" "$postgres_bin/postgres" -D data -h 127.0.0.1 -p "$postgres_port" -k '' -F >"$folder/postgres.log" 2>&1 &
servers+=($!)
wait_for "$folder/postgres.log" "$postgres_bin/pg_isready" -h 127.0.0.1 -p "$postgres_port" -U postgres

export TEST_REDIS_URL="redis://127.0.0.1:$redis_port/0"
export TEST_POSTGRES_URL="postgresql://postgres@127.0.0.1:$postgres_port/postgres"
"$@"
