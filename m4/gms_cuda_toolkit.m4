# GMS_CUDA_TOOLKIT
# Find the parts of NVIDIA's toolkit that tests use where they are installed: ptxas, to assemble
# every kernel, nvcc, to compile kernels with planted bugs, and cuda.h and nvml.h, to check our own
# declarations. The program needs none.
AC_DEFUN([GMS_CUDA_TOOLKIT], [
  AC_ARG_WITH([cuda-toolkit],
    [AS_HELP_STRING([--without-cuda-toolkit], [do not look for the toolkit that some tests use])])
  AC_ARG_VAR([PTXAS], [NVIDIA's PTX assembler, for tests only])
  AC_ARG_VAR([NVCC], [NVIDIA's CUDA compiler, for tests only])
  AS_IF([test "x$with_cuda_toolkit" != xno],
    [AC_PATH_PROG([PTXAS], [ptxas], [], [$PATH$PATH_SEPARATOR/usr/local/cuda/bin])
     AC_PATH_PROG([NVCC], [nvcc], [], [$PATH$PATH_SEPARATOR/usr/local/cuda/bin])])
  GMS_CUDA_HEADER([cuda.h], [CUDA_H])
  GMS_CUDA_HEADER([nvml.h], [NVML_H])
])

# GMS_CUDA_HEADER(FILE, VARIABLE)
# Set VARIABLE to the path of FILE, unless the user did, and the conditional HAVE_VARIABLE.
AC_DEFUN([GMS_CUDA_HEADER], [
  AC_ARG_VAR([$2], [path of NVIDIA's $1, for tests only])
  AC_MSG_CHECKING([for $1])
  for gms_dir in /usr/local/cuda/include /usr/include; do
    AS_IF([test "x$with_cuda_toolkit" != xno && test -z "$$2" && test -f "$gms_dir/$1"],
      [$2=$gms_dir/$1])
  done
  AC_MSG_RESULT([${$2:-no}])
  AM_CONDITIONAL([HAVE_$2], [test -f "$$2"])
])
