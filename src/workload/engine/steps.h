/* The steps that tests are made of. */
#ifndef WORKLOAD_ENGINE_STEPS_H
#define WORKLOAD_ENGINE_STEPS_H

#include "workload/engine/host_data.h"

void pass_step(struct pass *pass, const struct step *step);
void pass_fill(struct pass *pass, struct region *region, struct pattern pattern);

/* The host also checks some words against the C reference, in case both kernels are wrong. */
void pass_verify(struct pass *pass, struct region *region);

/* These check the region and replace its data in place. */
void pass_rewrite(struct pass *pass, struct region *region, struct pattern next);
void pass_rewrite_downwards(struct pass *pass, struct region *region, struct pattern next);

/* Rewrites with another kernel, such as one that takes the words in another order. */
void pass_rewrite_with(struct pass *pass, struct region *region, struct pattern next,
		       const struct kernel *kernel);

/* Checks the source on the way, and inverts the bits of flip. The regions have one size. */
void pass_copy(struct pass *pass, struct region *from, struct region *to, uint64_t flip);
void pass_copy_with(struct pass *pass, struct region *from, struct region *to, uint64_t flip,
		    const struct kernel *kernel);

/* The driver's copy checks nothing: it is verified by whatever next checks the target. */
void pass_engine_copy(struct pass *pass, const struct region *from, struct region *to);

/*
 * The driver also copies a source's wrong words. If the source was wrong when it was last checked,
 * this fills the target afresh, so that one bad cell does not count at two addresses.
 */
void pass_repair_copy(struct pass *pass, const struct region *from, struct region *to);

/* This fill uses none of our kernels, and no data from the host. */
void pass_driver_fill(struct pass *pass, struct region *region, uint32_t value);

/* The CPU writes the pattern to the host buffer first. */
void pass_upload(struct pass *pass, struct region *region, const struct host_buffer *host,
		 struct pattern pattern);

/* The CPU checks every word that arrives. */
void pass_download(struct pass *pass, struct region *region, const struct host_buffer *host);

/*
 * Evicts one end of the region from L2 by reading the other. A sweep that reverses direction would
 * otherwise start on the words that the last one left in the cache.
 */
void pass_evict_end(struct pass *pass, const struct region *region, bool to_go_downwards);

/* Writes and checks, both ways, the few words from `start` on that two halves leave over. */
void pass_cover_rest(struct pass *pass, uint64_t start);

/* The size of a window, within `limit`, that stays in L2 even where L2 keeps data twice. */
uint64_t l2_window_bytes(const struct session *session, uint64_t limit);

/*
 * Reads a random amount of memory. Without that, data that is always in use keeps its places in L2,
 * and each window falls on the same few others.
 */
bool randomise_l2(struct session *session, uint64_t random);

void pass_idle(struct pass *pass, double seconds);

/* Leaves the memory idle. The arithmetic tests that come next may use the time. */
void pass_rest(struct pass *pass, double seconds);

/* Shows that a kernel that checks and rewrites can find a planted fault. */
void pass_prove_rewriter(struct pass *pass, const struct kernel *kernel);

#endif
