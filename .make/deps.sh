#!/bin/sh
# deps.sh PACKAGE...: install those that are missing.
set -eu
if ! command -v dpkg-query >/dev/null; then
	echo "make deps: this is not Debian; install the equivalents of: $*" >&2
	exit 1
fi
missing=
for package; do
	dpkg-query -W -f '${Status}\n' "$package" 2>/dev/null | grep -q 'ok installed' || missing="$missing $package"
done
[ -n "$missing" ] || exit 0
echo "Installing:$missing"
sudo=
[ "$(id -u)" = 0 ] || sudo=sudo
$sudo apt-get update -qq
# shellcheck disable=SC2086 # a list of words
$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing

# The tests start private daemons, so the services of what was installed just now are not wanted.
[ -d /run/systemd/system ] || exit 0
for package in $missing; do
	case $package in
	munge | slurmctld | slurmd) $sudo systemctl disable --now "$package" ;;
	esac
done
