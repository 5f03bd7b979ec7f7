#!/bin/bash
# The tarball holds every file, and passes distcheck without autotools, m4 or NVIDIA's toolkit.
# shellcheck source=tests/system/common.sh
. "$TOP_SRCDIR/tests/system/common.sh"

mkdir forbidden
for tool in {aclocal,automake}{,-1.{14..19}} autoconf autoheader autom4te m4 gm4 nvcc ptxas; do
	printf '#!/bin/sh\necho %s >>"%s/used"\nexit 1\n' "$tool" "$scratch" >"forbidden/$tool"
	chmod +x "forbidden/$tool"
done
PATH=$scratch/forbidden:$PATH

configure_tarball
if git -C "$TOP_SRCDIR" ls-files --error-unmatch configure.ac &>/dev/null; then
	for file in $(git -C "$TOP_SRCDIR" ls-files ':!.*'); do
		[[ -e source/$file ]] || fail "the tarball lacks $file"
	done
fi
make -s -j"$(nproc)" distcheck VERBOSE=1 DISTCHECK_CONFIGURE_FLAGS=--without-cuda-toolkit
[[ ! -e used ]] || fail "the tarball needs $(sort -u used)"
