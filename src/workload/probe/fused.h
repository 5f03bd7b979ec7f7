/* Makes the float fusions that a compiler may make, so that their effect can be measured. */
#ifndef WORKLOAD_PROBE_FUSED_H
#define WORKLOAD_PROBE_FUSED_H

enum fused_side { FUSE_NONE, FUSE_LEFT, FUSE_RIGHT, FUSED_SIDE_COUNT };

/*
 * Turns each unrounded add or sub of an unrounded product into an fma, and forbids any other
 * fusion. `side` is the operand to take where both are products. The caller frees the new text.
 */
char *ptx_fused(const char *ptx, const char *entry, enum fused_side side);

#endif
