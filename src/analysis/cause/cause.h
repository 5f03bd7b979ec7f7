/* Finds the cause of a mismatch from the experiments that followed it. See doc/faults.md. */
#ifndef ANALYSIS_CAUSE_CAUSE_H
#define ANALYSIS_CAUSE_CAUSE_H

#include "record/investigation.h"

/* A cause is named when its experiments show it, and those of its lookalikes show nothing. */
struct cause_row {
	enum cause cause;
	const char *meaning;
	const char *advice[2];
	uint32_t experiments;
	bool (*is_shown)(const struct investigation *observed);
	bool (*is_ruled_out)(const struct investigation *observed);
	uint32_t lookalikes;
	uint64_t (*sm)(const struct investigation *observed); /* if it blames one */
};

/* The first cause that fits is named. Causes without predicates follow, `unknown` last. */
extern const struct cause_row cause_table[CAUSE_COUNT];

const struct cause_row *cause_row(enum cause cause);

/* EXPERIMENT_COUNT if no untried experiment could add anything. */
enum experiment experiment_next(const struct investigation *observed, uint32_t tried);

enum cause investigation_cause(const struct investigation *observed);

/* The cause of all of a GPU's faults. Injected ones do not add up to a pattern. */
enum cause cause_of(const investigation_list *investigations, bool injected);

/* The causes that some investigation has not ruled out. */
uint32_t causes_open(const investigation_list *investigations);

bool cause_is_firm(enum cause cause);

/* Whether a new failure should be investigated, after `bad_words` in all. */
bool investigation_is_due(const investigation_list *investigations, uint64_t bad_words);

#endif
