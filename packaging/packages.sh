#!/bin/sh
# Finds, and installs, the packages that proftree needs.
# usage: packages.sh check|install GROUP...      groups: build, test, lint, chromium, firefox
#        packages.sh modules GROUP               prints the group's pkg-config modules
set -eu

# Each line is a group, a Debian package, and a command that succeeds if it is there.
# The program is compiled and linked with every module of the group `build`.
needs() {
    cat <<EOF
build gcc command -v ${CC:-cc}
build libc6-dev has_header stdio.h
build pkg-config command -v ${PKG_CONFIG:-pkg-config}
build libsqlite3-dev has_module sqlite3
build libpcre2-dev has_module libpcre2-8
build libncurses-dev has_module ncursesw
build libxml2-dev has_module libxml-2.0
build zlib1g-dev has_module zlib
build libarchive-dev has_module libarchive
build libxxhash-dev has_module libxxhash
build libdw-dev has_module libdw
build libelf-dev has_module libelf
build libdeflate-dev has_module libdeflate
build libzstd-dev has_module libzstd
build libiberty-dev has_header libiberty/demangle.h
build libcsv-dev has_header csv.h
test libcmocka-dev has_module cmocka
test python3 command -v python3
test tmux command -v tmux
test sqlite3 command -v sqlite3
test valgrind command -v callgrind_annotate
test binutils command -v c++filt
test zstd command -v zstd
test xz-utils command -v xz
test bzip2 command -v bzip2
test zsh command -v zsh
test groff-base command -v groff
test dpkg-dev command -v dpkg-shlibdeps
lint clang command -v clang
lint clang-format command -v clang-format
lint clang-tidy command -v clang-tidy
lint shellcheck command -v shellcheck
lint flake8 command -v flake8
lint eslint command -v eslint
chromium chromium-headless-shell has_any ${CHROMIUM:-} chromium-headless-shell chromium chromium-browser google-chrome
firefox firefox-esr has_any ${FIREFOX:-} firefox-esr firefox
EOF
}

has_module() {
    "${PKG_CONFIG:-pkg-config}" --exists "$1"
}

has_header() {
    # shellcheck disable=SC2086 # both may hold several words
    echo "#include <$1>" | ${CC:-cc} ${CPPFLAGS:-} -E -
}

has_any() {
    for program; do
        command -v "$program" && return
    done
    return 1
}

missing() {
    needs | while read -r group package probe; do
        case " $* " in
        *" $group "*) eval "$probe" >/dev/null 2>&1 </dev/null || printf ' %s' "$package" ;;
        esac
    done
}

action=$1
shift
if [ "$action" = modules ]; then
    needs | sed -n "s/^$1 [^ ]* has_module //p"
    exit
fi

packages=$(missing "$@")
[ -n "$packages" ] || exit 0

if [ "$action" = check ]; then
    echo "Missing packages (Debian names):$packages" >&2
    echo "\`make setup\` installs them." >&2
    exit 1
fi
if ! command -v apt-get >/dev/null; then
    echo "Install your system's equivalents of these Debian packages:$packages" >&2
    exit 1
fi
as_root=
[ "$(id -u)" = 0 ] || as_root=sudo
echo "Installing$packages"
$as_root apt-get update -qq
# shellcheck disable=SC2086 # a list of words
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends $packages
