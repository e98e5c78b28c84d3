# Runs packaging/textaide on the program in $1, with the working directory for the package's places
# and no change of user. The unit is enabled, and is running while the file `running` exists.
set -eu
binary=$1
shift
id() { echo 0; }
systemctl() {
    case $* in
        "--quiet is-enabled textaide") ;;
        "--quiet is-active textaide") [ -e running ] ;;
        "--quiet stop textaide") rm running ;;
        "--quiet restart textaide") cp .env running ;;
        *) echo "unexpected: systemctl $*" >&2; exit 9 ;;
    esac
}
mkdir -p data
eval "$(sed -e "s|^program=.*|program=$binary|" -e 's|^data=.*|data=data|' -e 's|exec setpriv .*|exec \\|' \
    -e 's|/etc/textaide|.|' -e 's|/run/systemd/system|.|' "$WRAPPER")"
