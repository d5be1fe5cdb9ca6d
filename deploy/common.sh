# shellcheck shell=sh
# Shared by the systemd and the Docker route. The caller sets $settings and, to install or upgrade, $checkout.

# All that goes into an installed version.
SOURCES="pyproject.toml constraints.txt README.md hudserver lsl rulesets deploy"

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

# The last words of an upgrade that was undone. $1 is the backup's path.
fail_after_going_back() {
    fail "The upgrade failed, and the old version is running again. The data was left as it is.
The backup from just before is $1"
}
