/* How a step's bytes, time and faults enter the record. */
#ifndef WORKLOAD_ENGINE_ACCOUNT_H
#define WORKLOAD_ENGINE_ACCOUNT_H

#include "workload/engine/pass.h"

const char *account_row(const struct pass *pass, const struct step *step);

bool account_is_on(const struct pass *pass);

void account_step(struct pass *pass, const struct step *step, const struct outcome *outcome);

/* Adds verified arithmetic to a row that counts operations, and returns the row. */
struct result *account_operations(struct pass *pass, struct result_table *table, const char *name,
				  double operations, double seconds);

/* Also tells the parent at once, in case the GPU does not survive what follows. */
void account_faults(struct pass *pass, const struct step *step, const struct outcome *outcome);

/* Records the rate of a memory test that ran to its end. */
void account_test(struct pass *pass);

struct fault fault_from(const struct pass *pass, enum space space, const struct bad_word *wrong);

#endif
