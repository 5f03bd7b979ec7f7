/* PTX for tests of what probe does without the CPU. */
#ifndef TESTS_SUPPORT_BEYOND_CPU_H
#define TESTS_SUPPORT_BEYOND_CPU_H

/*
 * The interpreter gives up here, as at an instruction that it lacks: it says that there is one
 * multiprocessor, and has no %envreg1 outside a cooperative launch.
 */
#define BEYOND_THE_CPU \
	"{ .reg .b32 %n; .reg .pred %one; mov.u32 %n, %nsmid; setp.eq.u32 %one, %n, 1; " \
	"@%one mov.u32 %n, %envreg1; }"

#endif
