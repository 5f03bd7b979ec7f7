# GMS_WARNINGS
# Put the warning flags that the compiler knows into WARN_CFLAGS, and offer --enable-werror.
AC_DEFUN([GMS_WARNINGS], [
  AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat warnings as errors])])
  WARN_CFLAGS=
  gms_user_cflags=$CFLAGS
  for gms_flag in -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wformat=2 -Wundef -Wvla \
      -Wstrict-prototypes -Wmissing-prototypes -Wwrite-strings -Wno-missing-field-initializers; do
    AC_MSG_CHECKING([whether $CC accepts $gms_flag])
    CFLAGS="$gms_user_cflags $WARN_CFLAGS $gms_flag -Werror"
    AC_COMPILE_IFELSE([AC_LANG_SOURCE([[int main(void) { return 0; }]])],
      [WARN_CFLAGS="$WARN_CFLAGS $gms_flag"; AC_MSG_RESULT([yes])], [AC_MSG_RESULT([no])])
  done
  CFLAGS=$gms_user_cflags
  AS_IF([test "x$enable_werror" = xyes], [WARN_CFLAGS="$WARN_CFLAGS -Werror"])
  AC_SUBST([WARN_CFLAGS])
])
