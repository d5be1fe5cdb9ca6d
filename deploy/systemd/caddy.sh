# shellcheck shell=sh
# Adds hudserver to the system's Caddy, beside any sites that it already serves. Needs host.sh.

caddy_folder="${root?}/etc/caddy"
CADDY_FILES="Caddyfile hudserver.options hudserver.site"

caddyfile_is_the_packaged_one() {
    dpkg-query --show --showformat '${Conffiles}\n' caddy 2>/dev/null |
        grep -qF "/etc/caddy/Caddyfile $(md5sum <"$caddy_folder/Caddyfile" | cut -c 1-32)"
}

# Copies a Caddyfile with our two imports added. Caddy allows one block of global options, and only at the top.
with_imports() {
    awk '
        function own_block() { print "{\n\timport hudserver.options\n}\n" }
        !placed && !/^[ \t\r]*(#|$)/ {
            placed = 1
            if (/^[ \t]*\{[ \t\r]*(#.*)?$/) { print; print "\timport hudserver.options"; next }
            own_block()
        }
        { print }
        END { if (!placed) own_block(); print "\nimport hudserver.site" }
    '
}

write_caddy_files() {
    ours="${current:?}/deploy/Caddyfile"
    sed '1d; /^}/,$d' "$ours" >"$caddy_folder/hudserver.options" || return
    sed -e '1,/^}/d' -e "s|{\$HUDSERVER_HOSTNAMES}|$(setting HUDSERVER_HOSTNAMES)|" \
        -e "s|{\$HUDSERVER_UPSTREAM}|127.0.0.1:$(port)|" "$ours" >"$caddy_folder/hudserver.site" || return
    if [ ! -e "$caddy_folder/Caddyfile" ] || caddyfile_is_the_packaged_one; then
        with_imports </dev/null >"$caddy_folder/Caddyfile"
    elif ! grep -q '^[^#]*import.*hudserver\.site' "$caddy_folder/Caddyfile"; then
        cp -p "$caddy_folder/Caddyfile" "$caddy_folder/Caddyfile.before-hudserver" || return
        with_imports <"$caddy_folder/Caddyfile.before-hudserver" >"$caddy_folder/Caddyfile" || return
        say "Adding hudserver beside your own Caddy sites. Caddyfile.before-hudserver is a copy of what was there."
    fi
}

caddy_is_running() { systemctl is-active --quiet caddy.service; }

# Debian's unit leaves Caddy dead once it has been killed or has crashed.
keep_caddy_running() {
    install -D -m 644 "${checkout:?}/deploy/systemd/caddy-restart.conf" \
        "$root/etc/systemd/system/caddy.service.d/hudserver.conf" && systemctl daemon-reload
}

# A Caddy that has only refused the new files is not restarted, since it still serves the owner's other sites.
reload_caddy() {
    systemctl reload-or-restart caddy.service || { ! caddy_is_running && systemctl restart caddy.service; }
}

# On failure every file is as it was, and Caddy goes on with what it had.
configure_caddy() {
    mkdir -p "$caddy_folder"
    before=$(mktemp -d)
    for file in $CADDY_FILES; do
        [ ! -e "$caddy_folder/$file" ] || cp "$caddy_folder/$file" "$before/" || return
    done
    if write_caddy_files &&
        runuser -u caddy -- caddy validate --adapter caddyfile --config "$caddy_folder/Caddyfile" >"$before/said" 2>&1 &&
        keep_caddy_running && reload_caddy; then
        rm -r "$before"
        return
    fi
    tail -n 1 "$before/said" >&2
    for file in $CADDY_FILES; do
        if [ -e "$before/$file" ]; then cp "$before/$file" "$caddy_folder/"; else rm -f "$caddy_folder/$file"; fi
    done
    rm -r "$before"
    say "Caddy did not accept hudserver's site, so the files in $caddy_folder are as they were." >&2
    return 1
}
