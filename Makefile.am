ACLOCAL_AMFLAGS = -I m4
AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/src $(JANSSON_CFLAGS)
# The C references of floating-point kernels must round as they are written.
AM_CFLAGS = -std=c11 -ffp-contract=off $(WARN_CFLAGS)
ARFLAGS = cr

# The fragments below add to these.
bin_PROGRAMS =
noinst_LIBRARIES =
check_PROGRAMS =
EXTRA_PROGRAMS =
TESTS =
EXTRA_DIST = quickstart
CLEANFILES =
MAINTAINERCLEANFILES =
EXPANDED_PTX =
PLAIN_PTX =
libgpumemstress_a_SOURCES =
nodist_libgpumemstress_a_SOURCES =

include src/Makemodule.am
include ptx/Makemodule.am
include tests/Makemodule.am
include doc/Makemodule.am
include doc/examples/Makemodule.am
