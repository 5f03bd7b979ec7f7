/* The reason of a pass: what it covered. */
#include <inttypes.h>
#include <stdlib.h>

#include "analysis/health/peer_rates.h"
#include "analysis/verdict.h"
#include "base/number.h"
#include "base/units.h"

enum { MOST_NAMED = 3 };

enum subject { OF_MEMORY, OF_ARITHMETIC, OF_PATHS, OF_PRODUCTS };

static enum subject subject_of(const struct result *row)
{
	if (result_is_of_path(row))
		return OF_PATHS;
	if (result_is_of_product(row))
		return OF_PRODUCTS;
	return row->unit == UNIT_TFLOPS ? OF_ARITHMETIC : OF_MEMORY;
}

/* Names the tests of one subject, or counts them if they are many. */
static void append_tests(char **reason, const struct gpu_record *gpu, enum subject subject)
{
	const result_list *rows = gpu->tests.count > 0 ? &gpu->tests : &gpu->results;
	char *names = NULL;
	uint64_t count = 0;

	LIST_EACH(const struct result, row, *rows) {
		const bool belongs = subject_of(row) == subject && row->reach != REACH_PEER;

		count += belongs;
		if (belongs)
			text_append_item(&names, ", ", "%s", text_or(row->name, "?"));
	}
	if (count > MOST_NAMED)
		text_append(reason, " (%" PRIu64 " %s)", count,
			    gpu->tests.count > 0 ? "tests" : "results");
	else if (names)
		text_append(reason, " (%s)", names);
	free(names);
}

char *what_was_tested(const struct gpu_record *gpus, uint64_t count)
{
	uint64_t tested = 0;
	uint64_t total = 0;
	uint64_t sms = 0;
	uint64_t path_sms = 0;
	uint64_t sent = 0;
	uint64_t launches = UINT64_MAX;
	bool in_cache = false;
	bool multiplied = false;
	char *reason = NULL;

	for (const struct gpu_record *gpu = gpus; gpu < gpus + count; gpu++) {
		const struct result *links = result_find(&gpu->results, PEER_ROW);

		sent += links ? links->bytes_verified : 0;
		launches = smaller(launches, loop_count_role(gpu->replay_loop, ROLE_KNOWN_ANSWER));
		multiplied |= result_find(&gpu->results, GEMM_ROW) != NULL;
		tested += gpu->memory.tested_bytes;
		total += or_zero(gpu->memory.total_bytes);
		in_cache |= gpu->memory.tested_bytes > 0 && tested_only_cache(gpu);
		if (gpu_ran_arithmetic(gpu))
			sms += or_zero(gpu->device.multiprocessors);
		if (gpu->datapath && gpu->datapath->launches > 0)
			path_sms += or_zero(gpu->device.multiprocessors);
	}
	if (tested == 0 && gpus->passes == 0)
		return text_copy("detected, but not tested");
	if (tested > 0 || (sms == 0 && path_sms == 0 && sent == 0 && !multiplied))
		text_append(&reason, "every word right");
	if (tested > 0)
		text_append(&reason, " in %s of %s", size_label(tested).text,
			    size_label(total).text);
	if (count > 1 && reason)
		text_append(&reason, " on %" PRIu64 " GPUs", count);
	if (in_cache)
		text_append(&reason, ", which may have stayed in L2");
	if (reason)
		append_tests(&reason, gpus, OF_MEMORY);
	if (sms > 0) {
		text_append_item(&reason, ", ", "arithmetic right on %" PRIu64 " multiprocessor%s",
				 sms, plural(sms));
		append_tests(&reason, gpus, OF_ARITHMETIC);
	}
	if (path_sms > 0) {
		text_append_item(&reason, ", ", "data paths right on %" PRIu64 " multiprocessor%s",
				 path_sms, plural(path_sms));
		append_tests(&reason, gpus, OF_PATHS);
	}
	if (multiplied)
		text_append_item(&reason, ", ", "matrix products right");
	if (launches > 0)
		text_append(&reason,
			    ", the same results as the program in %" PRIu64 " captured launch%s",
			    launches, plural_es(launches));
	if (sent > 0)
		text_append(&reason, "%s in %s sent %s",
			    reason ? ", every word right" : "every word right",
			    size_label(sent).text,
			    count > 1 ? "between the GPUs" : "to other GPUs");
	return reason;
}
