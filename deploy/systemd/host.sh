# shellcheck shell=sh disable=SC2034
# Where an installed hudserver lives, and how it is built, started and reached. Needs common.sh.

# The tests install under a folder of their own.
root=${INSTALL_ROOT:-}
releases="$root/opt/hudserver/releases"
current="$root/opt/hudserver/current"
settings="$root/etc/hudserver/settings.env"
data="$root/var/lib/hudserver"
python=${PYTHON:-/usr/bin/python3}
UNITS="hudserver.service hudserver-backup.service hudserver-backup.timer"
# As long as hudserver itself waits for a large store to load.
START_SECONDS=600

need_root() { [ "$(id -u)" = 0 ] || fail "This needs root. Run it again with sudo in front."; }

one_at_a_time() {
    mkdir -p "$releases"
    exec 8>"$releases/.lock"
    flock --nonblock 8 || fail "Another install or upgrade of hudserver is running."
}

# Runs a program as the service does: with its user, its settings and no others.
as_service() (
    for name in $(env | sed -En 's/^(HUDSERVER_[A-Z_]+)=.*/\1/p'); do unset "$name"; done
    export HUDSERVER_DATA_DIR="$data" HUDSERVER_COMMAND="sudo hudserver" PATH="$current/venv/bin:$PATH"
    while IFS= read -r line; do
        [ -z "$line" ] || export "${line?}"
    done <<SETTINGS
$(all_settings)
SETTINGS
    umask 077
    exec runuser -u hudserver -- "$@" 8>&-
)

release_of_checkout() { say "$releases/$(version_name "$("$python" --version)")"; }

# Each version has a folder of its own, so that the running one is never touched.
build_release() {
    say "Building hudserver in $1."
    rm -rf "$1"
    mkdir "$1"
    source_files | tar -C "${checkout:?}" -cf - -T - | tar -C "$1" -xf - --no-same-owner
    chmod -R a+rX,go-w "$1"
    if ! "$python" -m venv "$1/venv" ||
        ! "$1/venv/bin/python" -m pip install --quiet --disable-pip-version-check --no-cache-dir \
            --constraint "$1/constraints.txt" "$1"; then
        rm -rf "$1"
        fail "hudserver could not be built. What was installed before is unchanged."
    fi
}

# Safe inside a condition, where the shell would not stop at a failed step by itself.
use_release() {
    ln -sfn "$1" "$current.new" && mv -T "$current.new" "$current" || return
    for unit in $UNITS; do
        install -D -m 644 "$1/deploy/systemd/$unit" "$root/etc/systemd/system/$unit" || return
    done
    install -D -m 755 "$1/deploy/systemd/hudserver" "$root/usr/local/bin/hudserver" && systemctl daemon-reload
}

port() { setting HUDSERVER_PORT | grep . || say 8000; }

listeners() { ss --no-header --listening --tcp --processes --extended "sport = :$1"; }

# check_service_settings RELEASE [NAME=value...]: stops if that version could not start with the settings.
check_service_settings() {
    its_python="$1/venv/bin/python"
    shift
    check_settings as_service env "$@" "$its_python"
    if have ss && listeners "$(port)" | grep -vw "uid:$(id -u hudserver)" >&2; then
        fail "The program above holds port $(port). Stop it, or set HUDSERVER_PORT in $settings, then run this again."
    fi
}

restart_and_check() {
    give_up=$(($(date +%s) + START_SECONDS))
    systemctl restart hudserver.service || return
    while systemctl is-active --quiet hudserver.service && [ "$(date +%s)" -lt "$give_up" ]; do
        if curl --silent --fail --noproxy '*' --max-time 5 --output /dev/null "http://127.0.0.1:$(port)/healthz"; then
            return
        fi
        sleep 0.5
    done
    journalctl --unit hudserver.service --lines 20 --no-pager >&2
    return 1
}
