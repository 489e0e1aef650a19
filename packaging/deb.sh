#!/bin/sh
# Turns an installed tree into a Debian package. The dependencies are read off the program.
# usage: deb.sh VERSION TREE OUTPUT_FOLDER
set -eu
version=$1 tree=$2 folder=$3
architecture=$(dpkg --print-architecture)

strip --strip-unneeded "$tree/usr/bin/proftree"
gzip -9n "$tree/usr/share/man/man1/proftree.1"
mv "$tree/usr/share/zsh/site-functions" "$tree/usr/share/zsh/vendor-completions"

# dpkg-shlibdeps insists on a source package around it.
mkdir "$tree/debian"
echo "Source: proftree" >"$tree/debian/control"
depends=$(cd "$tree" && dpkg-shlibdeps -O usr/bin/proftree 2>/dev/null)
rm -r "$tree/debian"

size=$(du -sk "$tree" | cut -f1)
mkdir -m 755 "$tree/DEBIAN"
cat >"$tree/DEBIAN/control" <<EOF
Package: proftree
Version: $version
Architecture: $architecture
Maintainer: ${DEB_MAINTAINER:-The proftree project}
Installed-Size: $size
Depends: ${depends#shlibs:Depends=}
Section: devel
Priority: optional
Description: profile analyzer for the terminal
 Reads call trees and traces from JProfiler, JFR, perf, pprof and other
 profilers, and shows where the time goes in a browser or as text reports.
EOF
dpkg-deb --root-owner-group --build "$tree" "$folder/proftree_${version}_$architecture.deb"
