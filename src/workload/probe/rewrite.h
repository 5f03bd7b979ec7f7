/* Changes that are made to a user's PTX. Its lines keep their numbers. */
#ifndef WORKLOAD_PROBE_REWRITE_H
#define WORKLOAD_PROBE_REWRITE_H

#include "interpreter/outline.h"

/* Returns the statement's new text, which the caller frees, or NULL if it stays. */
typedef char *statement_change(const struct ptx_statement *statement, void *context);

/* The text with each statement changed. The caller frees it. */
char *ptx_rewritten(struct token text, statement_change *change, void *context);

/* With .rn on each float add, sub and mul that a compiler may fuse. The caller frees it. */
char *ptx_unfused(const char *ptx);

/* Blanks what nvcc -G adds for a debugger, since with it the compiler refuses to optimise. */
void ptx_drop_debugging(char *ptx);

/*
 * Replaces each atomic add of floats by an integer operation on their bits, whose result depends on
 * every addend but not on their order. The caller frees the new text.
 */
char *ptx_with_integer_sums(const char *ptx);

/* Blanks .loc, .file and the sections for a debugger, whatever the target says. */
void ptx_drop_line_information(char *ptx);

/* Blanks the other kernels, which would take time to compile. False if this one is not there. */
bool ptx_keep_only(char *ptx, const char *entry);

/* The control has no fused multiply-add and no order-dependent sum. NULL if `ptx` has neither. */
char *ptx_of_control(const char *ptx, bool has_sums);

#endif
