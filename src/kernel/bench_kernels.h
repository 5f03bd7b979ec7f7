/* The kernels of ptx/bench.m4, whose headers say what each does, and how they are launched. */
#ifndef KERNEL_BENCH_KERNELS_H
#define KERNEL_BENCH_KERNELS_H

#include "kernel/sweep.h"

enum { LINE_BYTES = 128, SHARED_TILE_BYTES = 16384 };

extern const struct module module_bench;
extern const struct kernel kernel_triad, kernel_reread_shared, kernel_chase, kernel_verify_random,
	kernel_verify_strided, kernel_transfer, kernel_exchange;

/* Those of ptx/hinted.m4, which an older GPU or driver may lack. */
extern const struct module module_hinted;
extern const struct kernel kernel_copy_hinted;

/* What the launches below read. It must lie within one arena_piece(), and start on a vector. */
struct kernel_arguments window_at(const struct arena *arena, uint64_t offset, uint64_t bytes,
				  struct pattern holds);

struct launch launch_reread(struct kernel_arguments window, uint64_t repeats);

/* These three need a power of two of bytes, 1 KiB or more. So is the stride, from a sector up. */
struct launch launch_random(struct kernel_arguments window, uint64_t key);
struct launch launch_strided(struct kernel_arguments window, uint64_t stride_bytes);
struct launch launch_chase(struct kernel_arguments window, uint64_t hops);

/* A pattern that leads a chase from `offset` through every line of the window, in one cycle. */
struct pattern chase_pattern(uint64_t offset, uint64_t seed);

/* The index, within the window, of the word that a chase reads after this many others. */
uint64_t chase_index(const struct kernel_arguments *window, uint64_t hops);

struct launch launch_shared(struct pattern pattern, uint64_t blocks, uint64_t repeats);

/* The same by one block and once, with the bits of `flip` inverted in the word at `offset`. */
struct launch launch_shared_planted(struct pattern pattern, uint64_t offset, uint64_t flip);

#endif
