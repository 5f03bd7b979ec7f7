/* Finds how far NVML's error counters rose in a run, and keeps the worst reading of each. */
#include "analysis/health/counters.h"

#include <math.h>

#include "base/number.h"

void keep_highest(uint64_t *highest, uint64_t value)
{
	if (value != UNKNOWN)
		*highest = larger(or_zero(*highest), value);
}

uint64_t counter_growth(uint64_t before, uint64_t after)
{
	return before == UNKNOWN || after == UNKNOWN || after < before ? 0 : after - before;
}

uint64_t known_growth(uint64_t before, uint64_t after)
{
	return before == UNKNOWN || after == UNKNOWN ? UNKNOWN : counter_growth(before, after);
}

static uint64_t corrected_between(const struct counters *before, const struct counters *after)
{
	const uint64_t growth = known_growth(before->ecc_corrected, after->ecc_corrected);

	return growth != UNKNOWN ? growth
				 : known_growth(before->lifetime_ecc_corrected,
						after->lifetime_ecc_corrected);
}

uint64_t corrected_during(const struct health *health)
{
	return corrected_between(&health->before, &health->after);
}

uint64_t uncorrected_during(const struct health *health)
{
	const struct counters *before = &health->before;
	uint64_t growth = known_growth(before->ecc_uncorrected, health->after.ecc_uncorrected);

	keep_highest(&growth, known_growth(before->lifetime_ecc_uncorrected,
					   health->after.lifetime_ecc_uncorrected));
	return growth;
}

static void keep_yes(enum answer *answer, enum answer other)
{
	*answer = other == ANSWER_YES ? other : *answer;
}

/* A bad reading is kept, whatever later readings say. */
static void keep_worst(struct counters *counters, const struct counters *other)
{
	keep_highest(&counters->ecc_corrected, other->ecc_corrected);
	keep_highest(&counters->ecc_uncorrected, other->ecc_uncorrected);
	keep_highest(&counters->lifetime_ecc_corrected, other->lifetime_ecc_corrected);
	keep_highest(&counters->lifetime_ecc_uncorrected, other->lifetime_ecc_uncorrected);
	keep_highest(&counters->remapped_rows, other->remapped_rows);
	keep_highest(&counters->uncorrectable_rows, other->uncorrectable_rows);
	keep_highest(&counters->retired_pages, other->retired_pages);
	keep_highest(&counters->link_replays, other->link_replays);
	keep_yes(&counters->remap_pending, other->remap_pending);
	keep_yes(&counters->remap_failed, other->remap_failed);
	keep_yes(&counters->retirement_pending, other->retirement_pending);
	keep_yes(&counters->repair_pending, other->repair_pending);
	keep_yes(&counters->unrepairable, other->unrepairable);
	keep_yes(&counters->sram_worn_out, other->sram_worn_out);
	if (other->recovery > counters->recovery)
		counters->recovery = other->recovery;
	counters->nvlinks_up = smaller(counters->nvlinks_up, other->nvlinks_up);
	keep_highest(&counters->nvlink_crc_errors, other->nvlink_crc_errors);
	keep_highest(&counters->nvlink_replays, other->nvlink_replays);
	keep_highest(&counters->nvlink_recoveries, other->nvlink_recoveries);
	if (other->fabric > counters->fabric)
		counters->fabric = other->fabric;
}

struct counters worst_counters(const struct health *health)
{
	struct counters counters = health->after;

	keep_worst(&counters, &health->before);
	return counters;
}

/* The lifetime count stands in where a card has no other, as when it is split. */
static bool became_unreadable(uint64_t before, uint64_t now, uint64_t lifetime_before,
			      uint64_t lifetime)
{
	if (before != UNKNOWN)
		return now == UNKNOWN;
	return lifetime_before != UNKNOWN && lifetime == UNKNOWN;
}

bool counters_update(struct health *health, const struct counters *counters, double interval)
{
	const struct counters *before = &health->before;
	const struct counters last = worst_counters(health);
	const struct counters earlier = health->after;
	const uint64_t corrected = corrected_between(&last, counters);

	/* Over a second at least, or two errors in a short run would make a storm. */
	if (corrected != UNKNOWN)
		health->corrected_per_second =
			fmax(health->corrected_per_second, (double)corrected / fmax(interval, 1));
	health->after = *counters;
	keep_worst(&health->after, &earlier);
	return !became_unreadable(before->ecc_corrected, counters->ecc_corrected,
				  before->lifetime_ecc_corrected,
				  counters->lifetime_ecc_corrected) &&
	       !became_unreadable(before->ecc_uncorrected, counters->ecc_uncorrected,
				  before->lifetime_ecc_uncorrected,
				  counters->lifetime_ecc_uncorrected);
}
