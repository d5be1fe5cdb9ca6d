# shellcheck shell=sh
# Shared by the scripts beside it, which set $root first. Messages go to stderr, so that a command's own
# output can be piped.

venv="${root:?}/.venv"
PATH="$venv/bin:$PATH"
export PATH

say() { printf '%s\n' "$*" >&2; }
fail() { say "$*"; exit 1; }
have() { command -v "$1" >/dev/null 2>&1; }
run() { say "+ $*"; "$@" >&2; }

can_use_apt() { have apt-get && { [ "$(id -u)" = 0 ] || have sudo; }; }

as_root() {
    if [ "$(id -u)" = 0 ]; then run "$@"; else run sudo "$@"; fi
}

apt_install() {
    # One broken source fails the update, though the package may still be there.
    as_root apt-get update -qq || true
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
}

find_python() {
    for candidate in ${PYTHON:-python3 python3.14 python3.13 python3.12 python3.11}; do
        if "$candidate" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            echo "$candidate"
            return
        fi
    done
    fail "hudserver needs Python 3.11 or later. Install it, or set PYTHON to its path."
}

make_venv() {
    python=$(find_python)
    if ! "$python" -c 'import ensurepip' 2>/dev/null && can_use_apt; then
        say "Python's venv module is missing. Installing it with apt."
        apt_install "$("$python" -c 'import sys; print("python%d.%d-venv" % sys.version_info[:2])')"
    fi
    say "Making a Python environment in $venv."
    "$python" -m venv --clear "$venv" >&2
}

# Installs hudserver with pinned dependencies: `need_packages ""` to run it, `need_packages dev` to test it.
need_packages() {
    stamp="$venv/installed${1:+-$1}"
    wanted="$root $(cat "$root/pyproject.toml" "$root/constraints.txt" | cksum)"
    if [ -x "$venv/bin/python" ] && grep -qsxF "$wanted" "$stamp" "$venv/installed-dev"; then
        return
    fi
    "$venv/bin/python" -m pip --version >/dev/null 2>&1 || make_venv
    say "Installing hudserver's Python packages. This is needed once, and after an upgrade."
    set -- install --quiet --constraint "$root/constraints.txt" --editable "$root${1:+[$1]}"
    if [ -x "$venv/bin/uv" ]; then
        "$venv/bin/uv" pip "$@" --python "$venv/bin/python" >&2 || return
    else
        "$venv/bin/python" -m pip "$@" --disable-pip-version-check >&2 || return
    fi
    printf '%s\n' "$wanted" >"$stamp"
}

need_redis() {
    if have redis-server || have valkey-server; then
        return
    fi
    say "hudserver keeps its data in Redis, which is not installed. Installing this system's build."
    if can_use_apt; then
        apt_install redis-server
    elif have brew; then
        run brew install redis
    elif conda=$(command -v micromamba || command -v mamba || command -v conda); then
        run "$conda" create --yes --quiet --prefix "$venv/redis" --override-channels -c conda-forge redis-server
        ln -sf "$venv/redis/bin/redis-server" "$venv/bin/redis-server"
    else
        fail "No apt, Homebrew or conda can be used here. Install Redis or Valkey yourself, then try again."
    fi
}
