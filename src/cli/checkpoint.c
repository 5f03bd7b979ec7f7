#include "cli/checkpoint.h"

/* A number that grows with all that must not be lost, and stops growing once the lists are full. */
static uint64_t count_news(const struct record *record, const struct live_gpu *gpus)
{
	uint64_t news = 0;

	for (uint64_t i = 0; i < record->gpus.count; i++) {
		const struct gpu_record *gpu = gpus[i].record;

		news += gpu->faults.first.count + gpu->problems.count + 2 * gpu->inquiries.count -
			(gpu->inquiries.count > 0 && gpus[i].progress->diagnosing);
		if (gpu->fuzz)
			news += gpu->fuzz->findings.count + gpu->fuzz->glitches.count;
	}
	LIST_EACH(const struct peer_link, link, record->links)
		news += link->inquiry != NULL;
	return news;
}

bool checkpoint_is_due(struct checkpoint_state *last, const struct record *record,
		       const struct live_gpu *gpus)
{
	const uint64_t news = count_news(record, gpus);
	const double interval = last->at == 0 ? QUIET_SECONDS : SAVE_SECONDS;

	if (news == last->news && record->seconds - last->at < interval)
		return false;
	*last = (struct checkpoint_state){record->seconds, news};
	return true;
}
