#!/bin/sh
# Installs OSagent for you, on Linux or macOS, from a release location: an https:// address or a folder.
set -eu

usage() {
  echo 'usage: install.sh [--core | --desktop] [--no-path] [--no-setup] LOCATION' >&2
  exit 2
}

fail() {
  printf 'install.sh: %s\n' "$*" >&2
  exit 1
}

# get NAME saves one file of the release in $work.
get() {
  case $location in
    /*) cp "$location/$1" "$work/$1" ;;
    *) if command -v curl >/dev/null; then
      curl --fail --silent --show-error --location --proto-redir =https --retry 3 --output "$work/$1" "$location/$1"
    elif command -v wget >/dev/null; then
      wget --quiet -O "$work/$1" "$location/$1"
    else
      fail 'it needs curl or wget; install one, or download the release into a folder and name that'
    fi ;;
  esac || fail "cannot get $1 from $location; check that it is a release location"
}

check_location() {
  case $location in
    '' | @*) usage ;;
    http://*@*) fail 'a release location holds no user name' ;;
    https://* | http://127.0.0.1[:/]* | http://localhost[:/]*) location=${location%/} ;;
    *://*) fail "$location is not an https:// address, so a download from it could be swapped on the way" ;;
    *) [ -d "$location" ] || fail "$location is not a folder or an https:// address"
      location=$(CDPATH='' cd -- "$location" && pwd) ;;
  esac
}

find_platform() {
  case $(uname -s) in
    Linux) system=linux ;;
    Darwin) system=darwin ;;
    *) fail "there is no release for $(uname -s); on Windows, use install.ps1" ;;
  esac
  case $(uname -m) in
    x86_64 | amd64) arch=amd64 ;;
    aarch64 | arm64) arch=arm64 ;;
    *) fail "there is no release for $(uname -m) processors" ;;
  esac
  # A terminal under Rosetta names the wrong processor.
  if [ $system = darwin ] && [ "$(sysctl -n hw.optional.arm64 2>/dev/null)" = 1 ]; then arch=arm64; fi
  if [ -z "$edition" ] && [ $system = linux ] && [ -z "${DISPLAY:-}${WAYLAND_DISPLAY:-}" ] && [ ! -e "$HOME/.local/lib/osagent/osagent-desktop" ]; then
    echo 'There is no display, so this installs the core alone; --desktop adds the window.'
    edition=osagent-core
  fi
  edition=${edition:-osagent}
}

# All is in functions, so that a download that breaks off runs nothing.
main() {
  location='@LOCATION@' edition='' flags=''
  for argument; do
    case $argument in
      --core) edition=osagent-core ;;
      --desktop) edition=osagent ;;
      --no-path | --no-setup) flags="$flags $argument" ;;
      -*) usage ;;
      *) location=$argument ;;
    esac
  done
  check_location
  find_platform

  # /tmp often forbids running programs.
  mkdir -p "$HOME/.local/lib"
  work=$(mktemp -d "$HOME/.local/lib/.osagent-download.XXXXXX")
  trap 'rm -rf "$work"' EXIT
  trap 'exit 130' INT TERM HUP

  get SHA256SUMS
  # Of several versions, the highest, and a candidate only if there is no other.
  line=$(tr -d '\r*' <"$work/SHA256SUMS" |
    sed -n -E "s/^([0-9a-f]{64}) +(${edition}_([0-9]+)\.([0-9]+)\.([0-9]+)([-_])([0-9A-Za-z.-]+_)?${system}_$arch\.tar\.gz)\$/\3 \4 \5 \6 \2 \1/p" |
    LC_ALL=C sort -k4,4 -k1,1n -k2,2n -k3,3n -k5,5 | tail -n 1 | cut -d ' ' -f 5,6)
  [ -n "$line" ] || fail "$location has no $edition for $system on $arch"
  archive=${line% *}
  echo "Getting $archive"
  get "$archive"
  if command -v sha256sum >/dev/null; then sum=$(sha256sum <"$work/$archive"); else sum=$(shasum -a 256 <"$work/$archive"); fi
  [ "${sum%% *}" = "${line#* }" ] || fail "$archive does not match its checksum, so nothing was installed; try again"
  tar -xzf "$work/$archive" -C "$work"

  program=$work/osagent/osagent
  [ -e "$program" ] || program=$work/OSagent.app/Contents/MacOS/osagent
  # shellcheck disable=SC2086 # the flags are single words
  set -- "$program" install --from "$location" $flags
  # Under `curl | sh` the input is this script, so the wizard reads the terminal that errors go to.
  if [ -t 2 ]; then "$@" <&2; else "$@" </dev/null; fi
}

main "$@"
