AC_PREREQ([2.69])
AC_INIT([gpumemstress], [0.3.0])
AC_CONFIG_SRCDIR([src/driver/cuda_api.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIR([m4])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AM_PROG_AR
AC_PROG_RANLIB
AC_PROG_MKDIR_P
GMS_WARNINGS

AC_SEARCH_LIBS([dlopen], [dl])
AC_SEARCH_LIBS([sqrt], [m])
AC_SEARCH_LIBS([pthread_create], [pthread])
PKG_CHECK_MODULES([JANSSON], [jansson >= 2.11])
GMS_CAPTURE_LIBRARIES

dnl A release tarball holds the expanded PTX, so only a clone needs m4.
AC_ARG_VAR([M4], [GNU m4, to expand the PTX sources])
AC_CHECK_PROGS([M4], [gm4 m4], [m4])

PKG_CHECK_MODULES([CHECK], [check >= 0.13], [have_check=yes],
  [have_check=no; AC_MSG_WARN([Check is missing: the program will build, but make check will fail])])
AM_CONDITIONAL([HAVE_CHECK], [test "$have_check" = yes])
GMS_CUDA_TOOLKIT

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
