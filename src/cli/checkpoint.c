#include "cli/checkpoint.h"

/* Counts the events that must not be lost. The count stops rising once the lists are full. */
static uint64_t count_events(const struct record *record, const struct live_gpu *gpus)
{
	uint64_t events = 0;

	for (uint64_t i = 0; i < record->gpus.count; i++) {
		const struct gpu_record *gpu = gpus[i].record;

		events += gpu->faults.first.count + gpu->problems.count + 2 * gpu->inquiries.count -
			  (gpu->inquiries.count > 0 && gpus[i].progress->diagnosing);
		if (gpu->fuzz)
			events += gpu->fuzz->findings.count + gpu->fuzz->glitches.count;
	}
	LIST_EACH(const struct peer_link, link, record->links)
		events += link->inquiry != NULL;
	return events;
}

bool checkpoint_is_due(struct checkpoint_state *last, const struct record *record,
		       const struct live_gpu *gpus)
{
	const uint64_t events = count_events(record, gpus);
	const double interval = last->at == 0 ? QUIET_SECONDS : SAVE_SECONDS;

	if (events == last->events && record->seconds - last->at < interval)
		return false;
	*last = (struct checkpoint_state){record->seconds, events};
	return true;
}
