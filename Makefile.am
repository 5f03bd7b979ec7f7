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
include src/capture/Makemodule.am
include ptx/Makemodule.am
include tests/Makemodule.am
include tests/capture/Makemodule.am
include doc/Makemodule.am

# Automake runs only tests that it has seen in TESTS, so the GPU and release tests are listed there.
# This takes them out again where automake does not look; TESTS=... on the command line still wins.
tests_on_request = $(GPU_TESTS) $(GPU_SHELL_TESTS) $(RELEASE_TESTS) $(RELEASE_SHELL_TESTS)
drop_tests_on_request = TESTS := $(filter-out $(tests_on_request),$(TESTS))
$(eval $(drop_tests_on_request))
