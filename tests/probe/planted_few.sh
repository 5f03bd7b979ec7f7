#!/bin/sh
# As much of planted.sh as make check has time for. The last two bugs make the launch fault.
exec "$TOP_SRCDIR/tests/probe/planted.sh" algorithms tiled_product stencil_radius gradient_rows bitonic_sort
