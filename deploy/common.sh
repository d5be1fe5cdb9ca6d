# shellcheck shell=sh
# Shared by the systemd and the Docker route. The caller sets $settings and, to install or upgrade, $checkout.

# All that goes into an installed version.
SOURCES="pyproject.toml constraints.txt README.md hudserver lsl rulesets deploy"
# About a second apart. A first certificate often arrives within them.
CADDY_TRIES=15
CURL_NO_CONNECTION=7
CURL_NO_HANDSHAKE=35

say() { printf '%s\n' "$*"; }
fail() { printf '%s\n' "$*" >&2; exit 1; }
have() { command -v "$1" >/dev/null 2>&1; }

usage() {
    say "Usage: $0 $1" >&2
    exit 2
}

# Prints the hostname in what was typed, which may be a pasted address.
plain_hostname() {
    name=$(printf '%s' "$1" | tr '[:upper:]\n' '[:lower:] ' | sed -E 's,^\s*(https?://)?,,; s,\.?/?\s*$,,')
    label='[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?'
    if ! say "$name" | LC_ALL=C grep -Eqx "($label\.)+[a-z][a-z0-9-]*[a-z0-9]" || [ ${#name} -gt 152 ]; then
        fail "'$1' is not a hostname such as hud.example.org. HTTPS needs a name, with no port or path, not an IP address."
    fi
    say "$name"
}

# Prints the settings as NAME=value. They are never run as shell, since a password may hold any character.
all_settings() {
    sed -En -e 's/\s+$//' -e "s/=\s*([\"'])(.*)\1$/=\2/" -e 's/^\s*(HUDSERVER_[A-Z_]+)\s*=\s*/\1=/p' "${settings:?}"
}

setting() { all_settings | sed -n "s/^$1=//p" | tail -n 1; }

set_setting() {
    if grep -Eq "^\s*$1\s*=" "$settings"; then
        sed -Ei "s|^\s*$1\s*=.*|$1=$2|" "$settings"
    else
        [ -z "$(tail -c 1 "$settings")" ] || echo >>"$settings"
        say "$1=$2" >>"$settings"
    fi
}

# Earlier names stay, because worn HUDs have one written into them.
use_hostname() {
    earlier=$(setting HUDSERVER_HOSTNAMES | tr -s ', ' '\n' | grep -vxF -e "$1" -e '' | paste -sd ' ' -)
    set_setting HUDSERVER_PUBLIC_URL "https://$1"
    set_setting HUDSERVER_HOSTNAMES "$1${earlier:+ $earlier}"
    [ -z "$earlier" ] || say "Worn HUDs can still use $earlier. To end that, edit HUDSERVER_HOSTNAMES in $settings."
}

source_files() {
    # shellcheck disable=SC2086
    (cd "${checkout:?}" && find $SOURCES -name __pycache__ -prune -o -type f ! -name '.*' -print | LC_ALL=C sort)
}

# Names a version by its content, so that a copy without git has one too. $1 is whatever else sets it apart.
version_name() {
    { say "$1"; source_files | (cd "$checkout" && xargs -d '\n' sha256sum); } | sha256sum | cut -c 1-12
}

# Fetches the new version, then starts again, because the running script may be among what changed.
pull_unless_told() {
    case "$*" in
        --no-pull) return ;;
        "") ;;
        *) usage "[--no-pull]" ;;
    esac
    if [ ! -e "$checkout/.git" ]; then
        say "This copy did not come from git, so it is installed as it is."
        return
    fi
    owner=$(stat -c %U "$checkout")
    set -- git -C "$checkout" pull --ff-only
    [ "$owner" = "$(id -un)" ] || set -- runuser -u "$owner" -- "$@"
    "$@" || fail "git could not fetch the new version, and nothing was changed. To install this copy as it is: $0 --no-pull"
    exec "$0" --no-pull
}

# check_settings COMMAND...: the command runs Python where the service would, with its settings.
check_settings() {
    # The script is piped in, because the service's user may not be able to read the checkout.
    problem=$("$@" -P - <"${checkout:?}/deploy/check_settings.py") ||
        fail "${problem:-The settings could not be checked.} Nothing was changed. The settings are in $settings"
}

# Asks for /healthz as a HUD would reach it, but from this machine. The caller defines caddy_is_running.
check_through_caddy() {
    site=$(setting HUDSERVER_HOSTNAMES | tr -s ', ' '\n' | sed -n 1p)
    for _ in $(seq "$CADDY_TRIES"); do
        outcome=0
        # Whether others trust the certificate is for `doctor` to say.
        answer=$(curl --silent --insecure --noproxy '*' --max-time 5 --connect-to ::127.0.0.1:443 \
            "https://$site/healthz") || outcome=$?
        case "$outcome:$answer" in 0:ok*) return 0 ;; esac
        sleep 1
    done
    if caddy_is_running; then
        case $outcome in
            "$CURL_NO_HANDSHAKE")
                say "Caddy has no certificate for $site yet, so that address could not be checked. Caddy keeps trying."
                return 0
                ;;
            "$CURL_NO_CONNECTION")
                # The owner's own Caddyfile can name another address or port.
                say "Caddy is running, but not on 127.0.0.1:443, so https://$site could not be checked."
                return 0
                ;;
        esac
    fi
    say "hudserver is running, but does not answer through Caddy at https://$site/healthz." >&2
    return 1
}

# $1 is the new admin token, if one was made, and $2 is how the hudserver command is typed.
say_what_is_next() {
    address=$(setting HUDSERVER_PUBLIC_URL)
    say "
hudserver is running. It starts on boot and is backed up daily."
    if [ -n "$1" ]; then
        say "
    Admin token: $1

Keep it somewhere safe: it is shown only this once."
    fi
    say "If you lose the admin token: $2 token reset

Next, open $address/sign-in, give the token and choose Set up.
The certificate can take a minute. It needs the name to point at this server, and ports 80 and 443 open.
To check everything: $2 doctor"
}

# The last words of an install that fails after the token was made, which is never shown again.
fail_with_token() {
    [ -z "$1" ] || say "Admin token, for when it does start: $1"
    fail "$2 Mend that, then run this again."
}

# The last words of an upgrade that was undone. $1 is the backup's path.
fail_after_going_back() {
    fail "The upgrade failed, and the old version is running again. The data was left as it is.
The backup from just before is $1"
}
