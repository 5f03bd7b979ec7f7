/* From the observations after a mismatch to its cause. doc/faults.md gives the rules in words. */
#ifndef ANALYSIS_CAUSE_CAUSE_H
#define ANALYSIS_CAUSE_CAUSE_H

#include "record/investigation.h"

/*
 * A cause is named when its experiments show it, against their controls, and those of every cause
 * that can pass for it have run and do not show that one.
 */
struct cause_row {
	enum cause cause;
	const char *meaning;
	const char *advice[2];
	uint32_t experiments;
	bool (*is_shown)(const struct investigation *observed);
	/* It cannot be what spoiled the suspect word. */
	bool (*is_ruled_out)(const struct investigation *observed);
	uint32_t lookalikes;
	uint64_t (*sm)(const struct investigation *observed); /* if it blames one multiprocessor */
};

/* Of several that could be named, the first is. Those without rules follow, `unknown` last. */
extern const struct cause_row cause_table[CAUSE_COUNT];

const struct cause_row *cause_row(enum cause cause);

/* Which to run now, apart from those already tried; EXPERIMENT_COUNT if none could add anything. */
enum experiment experiment_next(const struct investigation *observed, uint32_t tried);

enum cause investigation_cause(const struct investigation *observed);

/* The cause of all of a GPU's faults. Injected ones do not add up to a pattern. */
enum cause cause_of(const investigation_list *investigations, bool injected);

/* Those that some inquiry has not ruled out. */
uint32_t causes_open(const investigation_list *investigations);

/* Whether more experiments could add nothing. */
bool cause_is_firm(enum cause cause);

/* Whether a test that fails now, after so many wrong words in all, should be looked into. */
bool investigation_is_due(const investigation_list *investigations, uint64_t bad_words);

#endif
