# shellcheck shell=sh disable=SC2034
# Shared by the scripts beside it. Needs common.sh.

here="${checkout:?}/deploy/docker"
settings="$here/.env"
# The Compose file of the running version, which a `git pull` leaves alone.
installed="$here/.installed.yaml"

need_docker() {
    docker compose version >/dev/null 2>&1 || fail "This needs Docker with its Compose plugin, version 2.20 or later."
    have curl || fail "This needs curl, to check hudserver through Caddy."
    docker info >/dev/null 2>&1 || fail "Docker is not running, or needs sudo in front of this command."
}

need_installed() { [ -e "$installed" ] || fail "hudserver is not installed here. Run: deploy/docker/install HOSTNAME"; }

one_at_a_time() {
    exec 8>"$here/.lock"
    flock --nonblock 8 || fail "Another install or upgrade of hudserver is running."
}

compose() { docker compose --file "$installed" "$@"; }

# compose_version VERSION ARGUMENTS...: for a version that .env may not name yet, in steps that start no Caddy.
compose_version() (
    # A first install has no hostnames yet, and Compose will not read its file without any.
    export HUDSERVER_VERSION="$1" HUDSERVER_HOSTNAMES=unused
    shift
    docker compose "$@"
)

build_version() {
    compose_version "$1" --file "$here/compose.yaml" build --pull ||
        fail "hudserver could not be built. What was installed before is unchanged."
}

# A container of its own, so that this works while the service is stopped.
in_container() { compose run --rm -T hudserver "$@"; }

caddy_is_running() { compose ps --quiet --status running caddy | grep -q .; }

# check_container_settings COMPOSE_FILE VERSION [OPTIONS FOR `run`...]
check_container_settings() {
    file=$1 its_version=$2
    shift 2
    check_settings compose_version "$its_version" --progress quiet --file "$file" \
        run --rm -T --no-deps --env IN_CONTAINER=1 "$@" hudserver python
}

# start_and_check COMPOSE_FILE
start_and_check() {
    docker compose --file "$1" up --detach --no-build --remove-orphans --wait --wait-timeout 600 && return
    docker compose --file "$1" logs --tail 20 >&2
    return 1
}
