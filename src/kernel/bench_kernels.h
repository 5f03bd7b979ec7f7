/* The kernels of ptx/bench.m4, and how they are launched. */
#ifndef KERNEL_BENCH_KERNELS_H
#define KERNEL_BENCH_KERNELS_H

#include "kernel/sweep.h"

enum { LINE_BYTES = 128, SHARED_TILE_BYTES = 16384 };

extern const struct module module_bench;
extern const struct kernel kernel_triad, kernel_reread_shared, kernel_chase, kernel_verify_random,
	kernel_verify_strided, kernel_transfer, kernel_exchange;

/* An older GPU or driver may refuse ptx/hinted.m4. */
extern const struct module module_hinted;
extern const struct kernel kernel_copy_hinted;

/* The range that a launch reads. It must lie in one arena_piece(), aligned to 16 bytes. */
struct kernel_arguments window_at(const struct arena *arena, uint64_t offset, uint64_t bytes,
				  struct pattern holds);

struct launch launch_reread(struct kernel_arguments window, uint64_t repeats);

/* The window (1 KiB or more) and the stride (a sector or more) must be powers of two. */
struct launch launch_random(struct kernel_arguments window, uint64_t key);
struct launch launch_strided(struct kernel_arguments window, uint64_t stride_bytes);
struct launch launch_chase(struct kernel_arguments window, uint64_t hops);

/* A pattern that leads a chase from `offset` through every line of the window, in one cycle. */
struct pattern chase_pattern(uint64_t offset, uint64_t seed);

/* The index, within the window, of the word that a chase reads after this many others. */
uint64_t chase_index(const struct kernel_arguments *window, uint64_t hops);

struct launch launch_shared(struct pattern pattern, uint64_t blocks, uint64_t repeats);

/* One block reads once, with the bits of `flip` inverted in the word at `offset`. */
struct launch launch_shared_planted(struct pattern pattern, uint64_t offset, uint64_t flip);

#endif
