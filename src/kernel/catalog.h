/* The kernels of ptx/core.m4 and ptx/memtest.m4. */
#ifndef KERNEL_CATALOG_H
#define KERNEL_CATALOG_H

#include "kernel/loader.h"

extern const struct module module_core;
extern const struct kernel kernel_fill, kernel_verify, kernel_rewrite, kernel_copy, kernel_toggle,
	kernel_touch, kernel_peek;

extern const struct module module_memtest;
extern const struct kernel kernel_plain_copy, kernel_compare, kernel_sieve, kernel_patch,
	kernel_swap, kernel_shuffle, kernel_reread_l1, kernel_scrub_shared;

#endif
