/* Steps between the host's memory and the GPU's. */
#include "workload/engine/steps.h"

#ifdef __x86_64__
#include <emmintrin.h>

/* Past the CPU's caches, out of which a GPU gets its data up to a tenth slower than from DRAM. */
#define STORE_FOR_GPU(place, word) _mm_stream_si64((long long *)(place), (long long)(word))
#define FINISH_STORES() _mm_sfence()
#else
#define STORE_FOR_GPU(place, word) (*(place) = (word))
#define FINISH_STORES() ((void)0)
#endif

void host_fill(const struct host_buffer *host, const struct region *region,
	       const struct pattern *pattern)
{
	for (uint64_t i = 0; i < region->bytes / WORD_BYTES; i++)
		STORE_FOR_GPU(&host->words[i],
			      pattern_word(pattern, region->offset / WORD_BYTES + i));
	FINISH_STORES();
}

void host_check(const struct host_buffer *host, const struct region *region,
		struct outcome *outcome)
{
	for (uint64_t i = 0; i < region->bytes / WORD_BYTES; i++) {
		const uint64_t expected =
			pattern_word(&region->holds, region->offset / WORD_BYTES + i);
		const uint64_t actual = host->words[i];

		if (actual != expected)
			outcome_add(outcome, (struct bad_word){region->offset + i * WORD_BYTES,
							       expected, actual, UNKNOWN});
	}
}

static bool upload(struct pass *pass, const struct step *step, struct outcome *outcome)
{
	const struct region *region = step->writes;
	struct batch batch;

	host_fill(step->host, region, &step->leaves);
	session_heartbeat(pass->session);
	return batch_begin(&batch, pass->loader, NULL) &&
	       arena_upload(&pass->session->arena, region->offset, step->host->words,
			    region->bytes) &&
	       batch_end(&batch, outcome);
}

void pass_upload(struct pass *pass, struct region *region, const struct host_buffer *host,
		 struct pattern pattern)
{
	pass_step(pass, &(struct step){
				.name = "h2d",
				.counted = "sent",
				.reach = REACH_LINK,
				.writes = region,
				.leaves = pattern,
				.moved_by = MOVED_BY_UPLOAD,
				.host = host,
				.bytes_pending = region->bytes,
				.run = upload,
			});
}

static bool download(struct pass *pass, const struct step *step, struct outcome *outcome)
{
	const struct region *region = step->checks;
	struct batch batch;

	if (!batch_begin(&batch, pass->loader, NULL) ||
	    !arena_download(&pass->session->arena, step->host->words, region->offset,
			    region->bytes) ||
	    !batch_end(&batch, outcome))
		return false;
	host_check(step->host, region, outcome);
	return true;
}

void pass_download(struct pass *pass, struct region *region, const struct host_buffer *host)
{
	pass_step(pass, &(struct step){
				.name = "d2h",
				.counted = "received",
				.reach = REACH_LINK,
				.checks = region,
				.host = host,
				.bytes_checked = region->bytes,
				.run = download,
			});
}
