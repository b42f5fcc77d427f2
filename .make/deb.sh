#!/bin/sh
# deb.sh DIR VERSION: pack the tree installed in DIR/root into a .deb in the current folder.
set -eu
dir=$1 version=$2
mkdir -p "$dir/debian" "$dir/root/DEBIAN"
strip "$dir"/root/usr/bin/*
: >"$dir/debian/control" # dpkg-shlibdeps insists on one
depends=$(cd "$dir" && dpkg-shlibdeps -O root/usr/bin/*)
cat >"$dir/root/DEBIAN/control" <<EOF
Package: scaleutils
Version: $version
Architecture: $(dpkg --print-architecture)
Maintainer: The scaleutils developers
Section: science
Priority: optional
Depends: ${depends#shlibs:Depends=}
Recommends: gcc, libc6-dev, mpich
Description: Unix-style programs for large scientific computations
EOF
dpkg-deb --root-owner-group -b "$dir/root" .
