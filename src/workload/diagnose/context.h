/*
 * What the experiments share. After an error these functions do nothing and the experiment's
 * results are discarded, so experiments need no error checks of their own.
 */
#ifndef WORKLOAD_DIAGNOSE_CONTEXT_H
#define WORKLOAD_DIAGNOSE_CONTEXT_H

#include "analysis/cause/rules.h"
#include "analysis/statistics/significance.h"
#include "kernel/word.h"
#include "workload/engine/pass.h"

struct suspect_cell {
	struct cell_trial cell;
	uint64_t lost_value; /* of its bit */
};

struct diag_context {
	struct session *session;
	struct investigation *observed;
	const struct mismatch *mismatch;
	struct pass_params params; /* of the test that failed */
	uint64_t random_state;

	struct arena scratch; /* borrowed to empty L2, where the memory under test is too small */
	struct host_buffer host;
	struct pass rerun;  /* the latest */
	struct places seen; /* bad words of the run and of the reruns */
	struct suspect_cell suspects[MOST_SUSPECTS];
	uint64_t suspect_count;
};

struct diag_context *diag_open(const struct pass *pass);
void diag_close(struct diag_context *diag);
bool diag_continues(const struct diag_context *diag);

uint64_t diag_random(struct diag_context *diag);

/* Where a window of this size starts that holds the suspect word, if that is in memory. */
uint64_t diag_window(const struct diag_context *diag, uint64_t bytes);

/* Whether there is enough memory to be sure that diag_evict() empties L2. */
bool diag_can_evict(const struct diag_context *diag);

/* Pushes every word out of L2 into DRAM. A word that is read again lands elsewhere in L2. */
void diag_evict(struct diag_context *diag);

/* These use the driver and the copy engine, and none of our kernels. */
void diag_set(struct diag_context *diag, uint64_t offset, uint64_t bytes, uint32_t value);
void diag_write(struct diag_context *diag, uint64_t offset, uint64_t word);
uint64_t diag_read(struct diag_context *diag, uint64_t offset);
void diag_read_many(struct diag_context *diag, const uint64_t *offsets, uint64_t count,
		    uint64_t width, uint64_t *words);

/* A pinned buffer of 16 MiB, or less if the memory under test is smaller. Empty after an error. */
const struct host_buffer *diag_host(struct diag_context *diag);

/* One download to the start of that buffer, with no vote. False after an error. */
bool diag_download(struct diag_context *diag, uint64_t offset, uint64_t bytes);

/* False if the kernel has no proof, or reports what the CPU knows to be untrue. */
bool diag_sweep(struct diag_context *diag, const struct sweep *sweep, struct outcome *outcome);

struct scan_result {
	struct outcome outcome;
	bool by_cpu;
	uint64_t bytes; /* that were checked: the CPU takes only the first few megabytes */
};

/* Finds bad words with the sweep, or with the CPU if the kernel cannot be trusted. */
void diag_find_with(struct diag_context *diag, const struct sweep *sweep, struct scan_result *scan);
void diag_find(struct diag_context *diag, uint64_t offset, uint64_t bytes, struct pattern holds,
	       struct scan_result *scan);

void diag_fill(struct diag_context *diag, uint64_t offset, uint64_t bytes, struct pattern pattern);

/* Whether the word is in the region, and is not what the CPU says that it should be. */
bool bad_word_is_valid(const struct bad_word *wrong, const struct region *region);

/* Adds the mismatch's bad words to `seen`. */
void diag_remember(struct diag_context *diag, const struct mismatch *mismatch);

/* Reruns the test up to the step that failed. True if it found a fault. */
bool diag_rerun(struct diag_context *diag, const struct pass_params *params, struct loader *loader,
		bool skips_waits);

/* An experiment stops after min_rounds without an error. Each error adds as many rounds again. */
struct round_budget {
	uint64_t min_rounds;
	uint64_t most_rounds;
	double until;
	uint64_t rounds; /* begun */
};

struct round_budget budget_of(uint64_t min_rounds, uint64_t most_rounds);

/* A small memory shows a rare fault less often, and so gets more rounds. */
uint64_t min_rounds_for(uint64_t round_bytes);

/* Counts another round, or returns false. */
bool budget_allows(const struct diag_context *diag, struct round_budget *budget, uint64_t events);

#endif
