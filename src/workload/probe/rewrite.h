/* Changes that are made to a user's PTX. Its lines keep their numbers. */
#ifndef WORKLOAD_PROBE_REWRITE_H
#define WORKLOAD_PROBE_REWRITE_H

/* Blanks what nvcc -G adds for a debugger, since with it the compiler refuses to optimise. */
void ptx_drop_debugging(char *ptx);

/*
 * Replaces each atomic add of floats by an integer operation on their bits, whose result depends on
 * every addend but not on their order. The caller frees the new text.
 */
char *ptx_with_integer_sums(const char *ptx);

#endif
