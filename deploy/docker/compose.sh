# shellcheck shell=sh disable=SC2034
# Shared by the scripts beside it. Needs common.sh.

here="${checkout:?}/deploy/docker"
settings="$here/.env"
# The Compose file of the running version, which a `git pull` leaves alone.
installed="$here/.installed.yaml"

need_docker() {
    docker compose version >/dev/null 2>&1 || fail "This needs Docker with its Compose plugin, version 2.20 or later."
    docker info >/dev/null 2>&1 || fail "Docker is not running, or needs sudo in front of this command."
}

need_installed() { [ -e "$installed" ] || fail "hudserver is not installed here. Run: deploy/docker/install HOSTNAME"; }

one_at_a_time() {
    exec 8>"$here/.lock"
    flock --nonblock 8 || fail "Another install or upgrade of hudserver is running."
}

compose() { docker compose --file "$installed" "$@"; }

build_version() {
    HUDSERVER_VERSION=$1 docker compose --file "$here/compose.yaml" build --pull ||
        fail "hudserver could not be built. What was installed before is unchanged."
}

# A container of its own, so that this works while the service is stopped.
in_container() { compose run --rm -T hudserver "$@"; }

# start_and_check COMPOSE_FILE
start_and_check() {
    docker compose --file "$1" up --detach --no-build --remove-orphans --wait --wait-timeout 600 && return
    docker compose --file "$1" logs --tail 20 >&2
    return 1
}
