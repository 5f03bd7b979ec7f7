/*
 * Each not_X() says whether the experiments on a wrong word (the suspect) rule out cause X; missing
 * evidence never does. `after_eviction` is the copy engine's reread from DRAM, and `moved_by` is
 * what last moved the data. record/investigation.h describes the other members.
 */
#include "analysis/cause/rules.h"
#include "analysis/cause/traits.h"

bool investigation_is_stored(const struct investigation *observed)
{
	return observed->after_eviction.engine_wrong == ANSWER_YES;
}

static bool was_misread(const struct investigation *observed)
{
	return observed->after_eviction.engine_wrong == ANSWER_NO;
}

static bool is_shared(const struct investigation *observed)
{
	return observed->fault.space == SPACE_SHARED;
}

static uint64_t flipped_bits(const struct investigation *observed)
{
	return observed->fault.expected ^ observed->fault.actual;
}

bool not_host_memory(const struct investigation *observed)
{
	return not_host_link(observed) ||
	       (observed->moved_by == MOVED_BY_UPLOAD && observed->host_buffer_wrong == ANSWER_NO);
}

bool not_host_link(const struct investigation *observed)
{
	return observed->moved_by != MOVED_BY_UPLOAD && observed->moved_by != MOVED_BY_DOWNLOAD;
}

bool not_shared_memory(const struct investigation *observed)
{
	return !is_shared(observed) || observed->sms > 2;
}

bool not_one_sm(const struct investigation *observed)
{
	return observed->fault.sm == UNKNOWN || investigation_is_stored(observed) ||
	       observed->sms > 2 || observed->traffic.misread.sms > 2;
}

bool not_cache(const struct investigation *observed)
{
	return not_stored_bit(observed) ||
	       (observed->experiments & SET_OF(EXPERIMENT_CACHE) &&
		observed->cache_only.failed == 0 && observed->cell.wrong_in_cache == 0);
}

bool not_stored_bit(const struct investigation *observed)
{
	return is_shared(observed) || !are_few_bits(flipped_bits(observed));
}

bool not_retention(const struct investigation *observed)
{
	const struct error_count *waited = &observed->cell.waited;

	return not_stored_bit(observed) || was_misread(observed) ||
	       cell_is_stuck(&observed->cell) || (waited->tried > 0 && waited->wrong == 0);
}

/* The data of another offset can be much like the word's own. */
bool not_address_line(const struct investigation *observed)
{
	return is_shared(observed) ||
	       (count_bits(flipped_bits(observed)) == 1 && observed->bad_words == 1);
}

bool not_region(const struct investigation *observed)
{
	return is_shared(observed) || observed->bad_words < SECTOR_WORDS ||
	       (observed->experiments & SET_OF(EXPERIMENT_MAP) && observed->map.words.wrong == 0);
}

bool not_data_line(const struct investigation *observed)
{
	return is_shared(observed) || wire_of(flipped_bits(observed)) == UNKNOWN;
}

bool not_write_path(const struct investigation *observed)
{
	return is_shared(observed) || was_misread(observed);
}

/* The driver's copy stores what it misreads. */
bool not_read_path(const struct investigation *observed)
{
	return is_shared(observed) ||
	       (investigation_is_stored(observed) && observed->moved_by == MOVED_BY_KERNEL &&
		observed->traffic.misread.count + observed->traffic.misdownloaded.count == 0);
}

bool not_copy_engine(const struct investigation *observed)
{
	return observed->moved_by != MOVED_BY_ENGINE || was_misread(observed);
}

/* Miscompiled code would fail again on the same data. */
bool not_compiler(const struct investigation *observed)
{
	return observed->is_credible && observed->replays.rounds > 0 &&
	       2 * observed->replays.failed < observed->replays.rounds;
}
