/* The values of probe's options, as people type them. An error says what was wanted. */
#ifndef CLI_OPTIONS_KERNEL_VALUES_H
#define CLI_OPTIONS_KERNEL_VALUES_H

#include "workload/replay/request.h"

/* 256, 16,16 or 16x16x2, with no side past that of `most`. */
bool parse_dim3(const char *text, struct dim3 most, struct dim3 *dim, struct error *error);

/* Such as i32:-5, f32:1.5, bytes:00ff, zero:4M, random:1K:f64 or file:in.bin. */
bool parse_kernel_argument(const char *text, struct kernel_argument *argument, struct error *error);

/* Refuses a size that its type does not divide. */
bool holds_whole_elements(const struct kernel_argument *argument, struct error *error);

/* RELATIVE or RELATIVE,ABSOLUTE. */
bool parse_tolerance(const char *text, struct float_tolerance *tolerance, struct error *error);

#endif
