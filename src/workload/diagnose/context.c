/* The memory operations and round limits shared by the experiments that follow a wrong word. */
#include "workload/diagnose/context.h"

#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/clock.h"
#include "kernel/catalog.h"
#include "workload/engine/host_data.h"

/* The CPU checks this much in a few milliseconds. */
#define HOST_BYTES (16 * MIB)

/* No round begins after this time. Only an experiment that keeps finding errors runs so long. */
#define EXPERIMENT_SECONDS 10.0

#define MIN_TOTAL_BYTES (2 * MIB)
enum { FEWEST_ROUNDS = 3, LARGEST_MIN_ROUNDS = 16 };

struct diag_context *diag_open(const struct pass *pass)
{
	struct session *session = pass->session;
	struct diag_context *diag = allocate(1, sizeof(*diag));

	diag->session = session;
	diag->observed = &session->record->inquiries.items[pass->investigation];
	diag->mismatch = &pass->mismatch;
	diag->random_state = scramble(pass->random_state + pass->investigation);
	if (diag_continues(diag) && session->arena.bytes < 2 * eviction_size(session))
		(void)arena_create(&diag->scratch, &session->gpu, eviction_size(session), 0);
	return diag;
}

void diag_close(struct diag_context *diag)
{
	if (diag->host.words)
		session_unpin(diag->session, &diag->host);
	(void)arena_destroy(&diag->scratch);
	free(diag);
}

bool diag_continues(const struct diag_context *diag)
{
	return diag->session->error.code == CODE_NONE && !diag->session->stop_asked;
}

uint64_t diag_random(struct diag_context *diag)
{
	return random_next(&diag->random_state);
}

uint64_t diag_window(const struct diag_context *diag, uint64_t bytes)
{
	const struct fault *fault = &diag->observed->fault;
	const uint64_t middle = fault->space == SPACE_DEVICE ? fault->offset : 0;
	const uint64_t start = round_down(middle - smaller(middle, bytes / 2), SECTOR_BYTES);

	return smaller(start, diag->session->arena.bytes - bytes);
}

bool diag_can_evict(const struct diag_context *diag)
{
	return diag->session->arena.bytes + diag->scratch.bytes >= eviction_size(diag->session);
}

static void read_through_l2(struct diag_context *diag, const struct arena *arena, uint64_t most)
{
	const uint64_t bytes = smaller(arena->bytes, most);
	/* Always the same amount would send each word to the same cells of L2 every time. */
	const uint64_t less = round_down(diag_random(diag) % (bytes / 8 + 1), WORD_BYTES);

	if (bytes > 0 && diag_continues(diag))
		(void)range_touch(&diag->session->loader, arena, 0, bytes - less);
}

/* A word may lie in the middle of what is read, so twice the eviction size is read. */
void diag_evict(struct diag_context *diag)
{
	if (diag->scratch.bytes < eviction_size(diag->session))
		read_through_l2(diag, &diag->session->arena, 2 * eviction_size(diag->session));
	read_through_l2(diag, &diag->scratch, diag->scratch.bytes);
}

void diag_set(struct diag_context *diag, uint64_t offset, uint64_t bytes, uint32_t value)
{
	if (diag_continues(diag))
		(void)range_set(&diag->session->arena, offset, bytes, value);
}

void diag_write(struct diag_context *diag, uint64_t offset, uint64_t word)
{
	if (diag_continues(diag))
		(void)word_write(&diag->session->arena, offset, word);
}

void diag_read_many(struct diag_context *diag, const uint64_t *offsets, uint64_t count,
		    uint64_t width, uint64_t *words)
{
	struct session *session = diag->session;

	memset(words, 0, count * width * sizeof(*words));
	if (diag_continues(diag))
		(void)words_read(&session->loader, &session->arena, offsets, count, width, words);
}

uint64_t diag_read(struct diag_context *diag, uint64_t offset)
{
	uint64_t word;

	diag_read_many(diag, &offset, 1, 1, &word);
	return word;
}

const struct host_buffer *diag_host(struct diag_context *diag)
{
	struct session *session = diag->session;

	if (!diag->host.words && diag_continues(diag))
		(void)session_pin(session, &diag->host, smaller(session->arena.bytes, HOST_BYTES));
	return &diag->host;
}

bool diag_download(struct diag_context *diag, uint64_t offset, uint64_t bytes)
{
	const struct host_buffer *host = diag_host(diag);

	return diag_continues(diag) &&
	       arena_download(&diag->session->arena, host->words, offset, bytes) &&
	       gpu_wait(&diag->session->gpu);
}

bool bad_word_is_valid(const struct bad_word *wrong, const struct region *region)
{
	return region_has(region, wrong->offset) && wrong->actual != wrong->expected &&
	       wrong->expected == pattern_word(&region->holds, wrong->offset / WORD_BYTES);
}

bool diag_sweep(struct diag_context *diag, const struct sweep *sweep, struct outcome *outcome)
{
	const struct region checked = {sweep->source, sweep->bytes, sweep->want};
	struct session *session = diag->session;

	if (!diag_continues(diag) || !sweep_run(&session->loader, &session->arena, sweep, outcome))
		return false;
	EACH_BAD_WORD(found, *outcome)
		if (!bad_word_is_valid(found, &checked))
			return false;
	return outcome->proven;
}

void diag_find_with(struct diag_context *diag, const struct sweep *sweep, struct scan_result *scan)
{
	scan->bytes = sweep->bytes;
	scan->by_cpu = !diag_sweep(diag, sweep, &scan->outcome);
	if (!scan->by_cpu)
		return;
	scan->bytes = smaller(sweep->bytes, diag_host(diag)->bytes);
	scan->outcome = (struct outcome){0};
	if (diag_download(diag, sweep->source, scan->bytes))
		host_check(&diag->host, &(struct region){sweep->source, scan->bytes, sweep->want},
			   &scan->outcome);
}

void diag_find(struct diag_context *diag, uint64_t offset, uint64_t bytes, struct pattern holds,
	       struct scan_result *scan)
{
	const struct sweep sweep = sweep_over(&kernel_verify, offset, bytes, holds);

	diag_find_with(diag, &sweep, scan);
}

void diag_fill(struct diag_context *diag, uint64_t offset, uint64_t bytes, struct pattern pattern)
{
	const struct sweep sweep = sweep_over(&kernel_fill, offset, bytes, pattern);
	struct outcome outcome;

	/* The fill may have worked without its proof; the next check will tell. */
	(void)diag_sweep(diag, &sweep, &outcome);
}

void diag_remember(struct diag_context *diag, const struct mismatch *mismatch)
{
	EACH_BAD_WORD(found, mismatch->outcome)
		if (mismatch->space == SPACE_DEVICE && bad_word_is_valid(found, &mismatch->region))
			places_add(&diag->seen, found->offset, found->expected, found->actual);
}

bool diag_rerun(struct diag_context *diag, const struct pass_params *params, struct loader *loader,
		bool skips_waits)
{
	struct pass *rerun = &diag->rerun;
	const bool is_same_test = params->test == diag->params.test;

	pass_start(rerun, diag->session, params);
	rerun->params.deadline = 0;
	rerun->is_experiment = true;
	rerun->loader = loader;
	rerun->skips_waits = skips_waits;
	if (is_same_test && diag->mismatch->space == SPACE_DEVICE)
		rerun->last_step = diag->mismatch->step;
	/* Wipe the memory, or a lost write would find its data already there. */
	diag_set(diag, rerun->params.offset, rerun->params.bytes, (uint32_t)diag_random(diag));
	params->test->run(rerun);
	return rerun->saw_fault;
}

struct round_budget budget_of(uint64_t min_rounds, uint64_t most_rounds)
{
	return (struct round_budget){min_rounds, most_rounds, clock_now() + EXPERIMENT_SECONDS};
}

uint64_t min_rounds_for(uint64_t round_bytes)
{
	return smaller(larger(MIN_TOTAL_BYTES / round_bytes, FEWEST_ROUNDS), LARGEST_MIN_ROUNDS);
}

bool budget_allows(const struct diag_context *diag, struct round_budget *budget, uint64_t events)
{
	const bool allows = diag_continues(diag) && clock_now() < budget->until &&
			    budget->rounds < budget->most_rounds &&
			    budget->rounds / budget->min_rounds <= events;

	budget->rounds += allows;
	return allows;
}
