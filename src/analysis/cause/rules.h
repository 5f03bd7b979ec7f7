/* What shows each cause, and what rules it out. table.c ties them to the causes. */
#ifndef ANALYSIS_CAUSE_RULES_H
#define ANALYSIS_CAUSE_RULES_H

#include "record/investigation.h"

/* This many words are followed up at once, and the worst is reported. */
enum { MOST_SUSPECTS = 4 };

/* The host experiment downloads one word to this many places. */
enum { HOST_PLACES = 16 };

/* Whether the wrong value was really in DRAM. */
bool investigation_is_stored(const struct investigation *observed);

/* Whether the rest of the test, or any experiment, met another wrong word. */
bool has_recurred(const struct investigation *observed);

/* The experiments also use these, to know when to stop. */
bool cell_is_stuck(const struct cell_trial *cell);
bool cell_decays(const struct cell_trial *cell);
bool cell_is_disturbed(const struct cell_trial *cell);
bool host_place_is_bad(const struct host_trial *host);

typedef bool cause_predicate(const struct investigation *observed);

cause_predicate replays_keep_to_one_sm, replays_follow_one_sm, shows_host_memory, shows_host_link,
	shows_shared_memory, shows_one_sm, shows_cache, shows_stored_bit, shows_retention,
	shows_address_line, shows_region, shows_data_line, shows_write_path, shows_read_path,
	shows_copy_engine, shows_compiler, shows_transient;

cause_predicate not_host_memory, not_host_link, not_shared_memory, not_one_sm, not_cache,
	not_stored_bit, not_retention, not_address_line, not_region, not_data_line, not_write_path,
	not_read_path, not_copy_engine, not_compiler;

uint64_t sm_that_misreads(const struct investigation *observed);
uint64_t sm_of_suspect(const struct investigation *observed);

#endif
