#include "analysis/load_steps.h"

#include "base/number.h"

static struct load_period *period_of(struct record *record, double seconds)
{
	LIST_EACH(struct load_period, period, record->load_periods)
		if (period->period_seconds == seconds)
			return period;

	struct load_period *period = LIST_ADD(record->load_periods);

	*period = (struct load_period){seconds};
	return period;
}

void count_gpus_in_step(struct record *record, const struct gpu_record *reporter)
{
	LIST_EACH(const struct load_steps, own, reporter->load_steps) {
		struct load_period *period = period_of(record, own->period_seconds);
		uint64_t count = 0;

		LIST_EACH(const struct gpu_record, gpu, record->gpus) {
			const struct load_steps *steps =
				load_steps_find(&gpu->load_steps, own->period_seconds);

			count += steps && steps->schedule == own->schedule;
		}
		period->gpus_at_once = larger(period->gpus_at_once, count);
	}
}
