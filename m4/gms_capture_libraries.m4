# GMS_CAPTURE_LIBRARIES
# Find what capturing a program needs: zstd and LZ4 for fat binaries, xxHash's header for the
# hashes, and libiberty, which is always a static library, for readable kernel names.
AC_DEFUN([GMS_CAPTURE_LIBRARIES], [
  PKG_CHECK_MODULES([COMPRESSION], [libzstd liblz4])
  PKG_CHECK_MODULES([XXHASH], [libxxhash >= 0.8.0])
  AC_SEARCH_LIBS([cplus_demangle_v3], [iberty], [],
    [AC_MSG_ERROR([libiberty is missing: install libiberty-dev or binutils-devel])])
  LIBS="$COMPRESSION_LIBS $LIBS"
])
