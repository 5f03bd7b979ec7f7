#!/bin/bash
# make install and uninstall honour DESTDIR and the prefix.
# shellcheck source=tests/system/common.sh
. "$TOP_SRCDIR/tests/system/common.sh"

# Packagers set these folders one by one, so the prefix alone might not move them.
staged() {
	make -s -C "$TOP_BUILDDIR" "$1" DESTDIR="$scratch/stage" prefix=/opt/gms \
		bindir=/opt/gms/bin datadir=/opt/gms/share docdir=/opt/gms/doc mandir=/opt/gms/man
}

staged install
for file in bin/gpumemstress man/man1/gpumemstress.1 doc/packaging.md \
	share/bash-completion/completions/gpumemstress share/zsh/site-functions/_gpumemstress \
	share/fish/vendor_completions.d/gpumemstress.fish doc/examples/Containerfile \
	share/gpumemstress/gpumemstress.schema.json; do
	[[ -f stage/opt/gms/$file ]] || fail "$file was not installed"
done
grep -ohP '\]\(\K(?!https?:)[^)#]+' stage/opt/gms/doc/*.md | sort -u >links
while read -r link; do
	[[ -e stage/opt/gms/doc/$link || -f stage$link ]] || fail "the link to $link is broken"
done <links
find stage ! -type d >installed
! grep -v ^stage/opt/gms/ installed || fail "these lie outside the prefix"
lacks installed libcuda
assert_works stage/opt/gms/bin/gpumemstress

staged uninstall
[[ -z $(find stage ! -type d) ]] || fail "uninstall left $(find stage ! -type d)"
