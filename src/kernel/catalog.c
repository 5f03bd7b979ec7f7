#include "kernel/catalog.h"

extern const char ptx_core[], ptx_memtest[];

const struct kernel kernel_fill = {&module_core, "fill", 512, 8};
const struct kernel kernel_verify = {&module_core, "verify", 128, 16};
const struct kernel kernel_rewrite = {&module_core, "rewrite", 128, 4};
const struct kernel kernel_copy = {&module_core, "copy", 128, 4};
const struct kernel kernel_toggle = {&module_core,	"toggle",     512, 1,
				     .extra_visits = 3, .halvings = 2};
const struct kernel kernel_touch = {&module_core, "touch", 512, 4};
const struct kernel kernel_peek = {&module_core, "peek", 1, 1};

const struct module module_core = {ptx_core, KERNELS(&kernel_fill, &kernel_verify, &kernel_rewrite,
						     &kernel_copy, &kernel_toggle, &kernel_touch,
						     &kernel_peek)};

const struct kernel kernel_plain_copy = {&module_memtest, "plain_copy", 256, 1};
const struct kernel kernel_compare = {&module_memtest, "compare", 256, 1};
const struct kernel kernel_sieve = {&module_memtest, "sieve", 256, 8};
const struct kernel kernel_patch = {&module_memtest, "patch", 512, 1};
const struct kernel kernel_swap = {&module_memtest, "swap", 512, 1, .halvings = 1};
const struct kernel kernel_shuffle = {&module_memtest,		 "shuffle",    512, 1,
				      .power_of_two_grid = true, .halvings = 2};
const struct kernel kernel_reread_l1 = {&module_memtest, "reread_l1", 512, 1};
const struct kernel kernel_scrub_shared = {&module_memtest, "scrub_shared", 512, 8};

const struct module module_memtest = {ptx_memtest,
				      KERNELS(&kernel_plain_copy, &kernel_compare, &kernel_sieve,
					      &kernel_patch, &kernel_swap, &kernel_shuffle,
					      &kernel_reread_l1, &kernel_scrub_shared)};
