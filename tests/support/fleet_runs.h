/* A fleet's records over time, in the folder "runs", and what compare --fleet makes of them. */
#ifndef TESTS_SUPPORT_FLEET_RUNS_H
#define TESTS_SUPPORT_FLEET_RUNS_H

#include "support/program.h"

#define CHECK "check -t copy,fp32"
#define BAD_CELL "stuck=0x19b8:37:1"

/* A copy of the record of a small machine with two GPUs. Each is run only once. */
json_t *make_run(const char *machine, const char *command);

/* Saves the record as that host's, of so many days ago. */
json_t *store(json_t *record, const char *host, double age_days);

/* Both in one, for CHECK. */
json_t *save(const char *host, double age_days, const char *machine);

/* Puts one record's card in a slot of another record. */
json_t *with_card(json_t *record, const char *slot, const json_t *card);

struct run fleet(const char *options);

/* `actions` is such as "return b 0; retest c", in the list's order. */
struct run assert_fleet(const char *options, const char *code, const char *actions);

#endif
