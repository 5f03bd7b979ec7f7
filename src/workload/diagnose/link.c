/* Experiments after a wrong word: is the host's RAM, or the link to the GPU, damaging the data? */
#include <stdlib.h>

#include "analysis/cause/traits.h"
#include "base/alloc.h"
#include "kernel/catalog.h"
#include "workload/diagnose/experiments.h"
#include "workload/engine/host_data.h"

/* A stuck bit in host memory fails in half of the rounds, which is still significant. */
enum { HOST_ROUNDS = 16 };
enum { LINK_MIN_ROUNDS = 4, MOST_LINK_ROUNDS = 96, ENOUGH_LINK_FAILURES = 16 };

static void download_to_each(struct diag_context *diag, uint64_t *places, uint64_t word,
			     uint64_t *wrong)
{
	struct session *session = diag->session;
	const uint64_t offset = diag->observed->fault.offset;

	diag_write(diag, offset, word);
	for (size_t i = 0; i < HOST_PLACES && diag_continues(diag); i++) {
		places[i] = ~word;
		(void)arena_download(&session->arena, places + i, offset, WORD_BYTES);
	}
	if (diag_continues(diag) && gpu_wait(&session->gpu))
		for (size_t i = 0; i < HOST_PLACES; i++)
			wrong[i] += places[i] != word;
}

/* The same word goes to each place, so whatever else is bad spoils them all alike. */
static void try_host_places(struct diag_context *diag, uint64_t *places)
{
	struct host_trial *host = &diag->observed->host;
	uint64_t wrong[HOST_PLACES] = {0};
	size_t worst = 0;

	for (int round = 0; round < HOST_ROUNDS; round++)
		download_to_each(diag, places,
				 diag->observed->fault.expected ^ (round % 2 ? UINT64_MAX : 0),
				 wrong);
	for (size_t i = 0; i < HOST_PLACES; i++)
		worst = wrong[i] > wrong[worst] ? i : worst;
	for (size_t i = 0; i < HOST_PLACES; i++)
		error_count_add(i == worst ? &host->place : &host->others, HOST_ROUNDS, wrong[i]);
}

/* The link has a checksum, so a transfer that goes wrong is more often the host's RAM. */
void examine_host_buffer(struct diag_context *diag)
{
	const struct region *region = &diag->mismatch->region;
	struct investigation *observed = diag->observed;
	const uint64_t index = (observed->fault.offset - region->offset) / WORD_BYTES;
	bool wrong = false;

	if (region->host) {
		const uint64_t last = region->host->bytes / WORD_BYTES - HOST_PLACES;

		/* If the CPU reads the same wrong value as the GPU, the link is not involved. */
		wrong = region->moved_by == MOVED_BY_UPLOAD &&
			region->host->words[index] == observed->fault.actual;
		try_host_places(diag, region->host->words +
					      smaller(round_down(index, HOST_PLACES), last));
	} else if (region->moved_by == MOVED_BY_DOWNLOAD) {
		/* The bad word was one of the host's samples, which arrive in this buffer. */
		try_host_places(diag, diag->session->loader.readback.words);
	} else {
		return;
	}
	observed->host_buffer_wrong = answer_of(wrong || host_place_is_bad(&observed->host));
}

struct link_test {
	struct region region;
	struct places failed;
	struct places unlike;
	uint64_t positions[SECTOR_WORDS];
};

static void round_trip_by_copy_engine(struct diag_context *diag, struct link_test *test)
{
	const struct region *region = &test->region;
	const struct pattern inverse = pattern_inverse(region->holds);
	struct outcome outcome = {0};

	host_fill(&diag->host, region, &region->holds);
	if (!arena_upload(&diag->session->arena, region->offset, diag->host.words, region->bytes) ||
	    !gpu_wait(&diag->session->gpu))
		return;
	diag_evict(diag);
	host_fill(&diag->host, region, &inverse);
	if (diag_download(diag, region->offset, region->bytes))
		host_check(&diag->host, region, &outcome);
	error_count_add(&diag->observed->link.transfers, 1, outcome.bad_words > 0);
	EACH_BAD_WORD(found, outcome) {
		places_add(&test->failed, found->offset, found->expected, found->actual);
		test->positions[found->offset / WORD_BYTES % SECTOR_WORDS] |=
			found->expected ^ found->actual;
	}
}

static void by_kernels_alone(struct diag_context *diag, const struct region *region)
{
	const struct sweep check =
		sweep_over(&kernel_verify, region->offset, region->bytes, region->holds);
	struct link_trial *link = &diag->observed->link;
	struct outcome outcome;

	diag_set(diag, region->offset, region->bytes, (uint32_t)diag_random(diag));
	diag_fill(diag, region->offset, region->bytes, region->holds);
	diag_evict(diag);
	if (!diag_sweep(diag, &check, &outcome))
		return;
	error_count_add(&link->kernels, 1, outcome.bad_words > 0);
	error_count_add(&link->on_device, region->bytes / WORD_BYTES, outcome.bad_words);
}

static bool fill_host(struct diag_context *diag, uint64_t first, uint64_t words,
		      struct pattern pattern)
{
	const struct kernel_arguments arguments = {
		.target = diag->host.address + first * WORD_BYTES, .words = words, .next = pattern};
	struct outcome outcome;
	struct batch batch;

	return diag_continues(diag) && batch_begin(&batch, &diag->session->loader, NULL) &&
	       launch_over_words(&batch, &kernel_fill, false, arguments) &&
	       batch_end(&batch, &outcome);
}

/* A miscompiled kernel writes both halves wrong alike, and a bad link does not. */
static void write_to_host_by_kernel(struct diag_context *diag, struct link_test *test)
{
	const uint64_t words = round_down(test->region.bytes / WORD_BYTES / 2, SECTOR_WORDS);
	const struct pattern *pattern = &test->region.holds;
	uint64_t *one = diag->host.words;
	uint64_t *other = one + words;

	for (uint64_t i = 0; i < words; i++)
		one[i] = other[i] = ~pattern_word(pattern, i);
	if (!fill_host(diag, 0, words, *pattern) || !fill_host(diag, words, words, *pattern))
		return;
	for (uint64_t i = 0; i < words; i++) {
		const uint64_t expected = pattern_word(pattern, i);

		error_count_add(&diag->observed->link.direct, 2,
				(uint64_t)(one[i] != expected) + (other[i] != expected));
		if (one[i] != other[i])
			places_add(&test->unlike, i * WORD_BYTES, one[i], other[i]);
	}
}

bool try_link(struct diag_context *diag)
{
	struct investigation *observed = diag->observed;
	struct link_trial *link = &observed->link;
	const uint64_t bytes = diag_host(diag)->bytes;

	if (!diag_continues(diag))
		return false;

	struct link_test *test = allocate(1, sizeof(*test));
	struct round_budget budget =
		budget_of(not_host_link(observed) ? LINK_MIN_ROUNDS : 2 * min_rounds_for(bytes),
			  MOST_LINK_ROUNDS);

	test->region = (struct region){diag_window(diag, bytes), bytes};
	/* The experiment and its control alternate, so that heat affects both alike. */
	while (link->transfers.wrong < ENOUGH_LINK_FAILURES && !shows_host_link(observed) &&
	       budget_allows(diag, &budget,
			     link->transfers.wrong -
				     smaller(link->transfers.wrong, link->kernels.wrong))) {
		test->region.holds = pattern_random(diag_random(diag));
		round_trip_by_copy_engine(diag, test);
		by_kernels_alone(diag, &test->region);
		write_to_host_by_kernel(diag, test);
		link->places = test->failed.count;
		link->unlike_places = test->unlike.count;
		link->positions = 0;
		for (size_t i = 0; i < SECTOR_WORDS; i++)
			link->positions += count_bits(test->positions[i]);
	}
	free(test);
	return true;
}
