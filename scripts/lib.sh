# Shared by the scripts beside it, which source it from the project's root.
# It leaves standard input and output alone, since they may carry a conversation.

target=${CARGO_TARGET_DIR:-target}
[[ $target = /* ]] || target=$PWD/$target

say() { printf '%s\n' "$*" >&2; }
fail() { say "$*"; exit 1; }
have() { command -v "$1" >/dev/null; }
as_root() { if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi; }

have cargo || PATH=$PATH:${CARGO_HOME:-$HOME/.cargo}/bin
have cargo || fail "Rust is not installed: see https://rustup.rs"

apt_install() {
    have apt-get || fail "Please install these, or your system's equivalents: $*"
    say "Installing with apt-get: $*"
    [ "$(id -u)" = 0 ] || have sudo || fail "There is no sudo here. As root: apt-get install $*"
    local apt=(as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
    # One unreachable source fails the update, although the others may have all that is needed.
    "${apt[@]}" update </dev/null >&2 || true
    "${apt[@]}" install -y --no-install-recommends "$@" </dev/null >&2
}

# Sets postgres_bin to a directory with the server of Postgres 15 or newer.
find_postgres() {
    local initdb major
    for initdb in /usr/lib/postgresql/*/bin/initdb /usr/pgsql-*/bin/initdb \
        {/opt/homebrew,/usr/local}/opt/postgresql*/bin/initdb \
        /Applications/Postgres.app/Contents/Versions/*/bin/initdb \
        "$(command -v initdb)" "$(pg_config --bindir 2>/dev/null)/initdb"; do
        [ -x "$initdb" ] || continue
        major=$("$initdb" --version | sed -E 's/^[^0-9]*([0-9]+).*/\1/')
        if [ "$major" -ge 15 ]; then
            postgres_bin=$(dirname "$initdb")
            return
        fi
    done
    return 1
}

need_postgres() {
    find_postgres && return
    say "Textaide keeps its data in Postgres, whose server is not installed here."
    if have apt-get; then
        apt_install postgresql
    elif have dnf; then
        say "Installing with dnf: postgresql-server"
        as_root dnf install -y postgresql-server </dev/null >&2
    elif have brew; then
        say "Installing with Homebrew: postgresql@17"
        brew install postgresql@17 </dev/null >&2
    fi
    find_postgres || fail "Please install Postgres 15 or newer: https://www.postgresql.org/download/"
}

# Starts a Postgres that is deleted when the script exits, and sets scratch_url.
start_scratch_postgres() {
    need_postgres
    # Not under the project or TMPDIR, which the postgres account may be unable to reach. Each test
    # copies a database, which is quickest in memory, but a container may have little room there.
    local parent=/tmp free
    free=$(df -Pk /dev/shm 2>/dev/null | awk 'NR == 2 { print $4 }') || true
    [ "${free:-0}" -lt 3000000 ] || parent=/dev/shm
    scratch=$(mktemp -d $parent/textaide-postgres.XXXXXX)
    trap stop_scratch_postgres EXIT
    [ "$(id -u)" != 0 ] || chown nobody "$scratch"
    local password port
    password=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
    echo "$password" | in_scratch tee password >/dev/null
    # `md5` makes the stored password cheap to check, since tests open thousands of connections.
    in_scratch "$postgres_bin/initdb" -D data -U postgres --auth=md5 --pwfile=password \
        --encoding=UTF8 --locale=C.UTF-8 --no-sync >/dev/null
    for _ in 1 2 3 4 5; do
        port=$((20000 + RANDOM % 10000))
        scratch_url=postgres://postgres:$password@127.0.0.1:$port/postgres
        in_scratch "$postgres_bin/pg_ctl" start --silent -D data -l log -o "-p $port \
            -c listen_addresses=127.0.0.1 -c unix_socket_directories= \
            -c max_connections=500 -c fsync=off -c full_page_writes=off \
            -c shared_preload_libraries=plpgsql,dict_snowball" && return
    done
    fail "The scratch Postgres did not start: $(tail -n 5 "$scratch/log")"
}

stop_scratch_postgres() {
    in_scratch "$postgres_bin/pg_ctl" stop --silent -D data -m immediate || true
    rm -rf "$scratch"
}

# Postgres refuses to run as root.
in_scratch() (
    cd "$scratch"
    if [ "$(id -u)" = 0 ]; then PATH=$PATH:/usr/sbin:/sbin runuser -u nobody -- "$@"; else "$@"; fi
)

# Runs a cargo subcommand that compiles. sqlx's macros parse the project's .env, more strictly
# than Textaide does, and fail the build on it. So they get a view of the project without one.
compile() {
    local subcommand=$1 project=$PWD entry
    shift
    if [ -e .env ]; then
        project=$target/without-env
        mkdir -p "$project"
        for entry in * .sqlx .env.example; do
            [ "$entry" = target ] || [ -L "$project/$entry" ] || ln -s "$PWD/$entry" "$project/"
        done
    fi
    cargo "$subcommand" --locked --manifest-path "$project/Cargo.toml" --target-dir "$target" \
        "$@" </dev/null
}
