m4_dnl The kernels that run at peak bandwidth. doc/tuning.md says why these shapes.

// fill: write the pattern "next" to the target.
TILED_KERNEL(fill, 512, 4, <<NEXT()STORE(next, %target)>>)

// verify: check the source against the pattern "want". Its loads go past L1, so that a grid of
// several rows reads L2 once for each.
TILED_KERNEL(verify, 128, 8, <<LOAD(got, %source, global.cg)CHECK_MANY()>>)

// rewrite: check the source against "want", and replace it with "next". A recorded word stays.
TILED_KERNEL(rewrite, 128, 2, <<REWRITE_BODY>>)

// copy: check the source against "want", and write it to the target with the bits of "flip"
// inverted. In place of a wrong word it writes the right one, so that a fault counts once.
TILED_KERNEL(copy, 128, 2, <<LOAD(got, %source)COPY_WHAT_IS_LOADED()>>)
