/* Words that several formats must say alike. */
#ifndef REPORT_WORDING_H
#define REPORT_WORDING_H

#include "record/record.h"

const char *verdict_word(enum verdict verdict);

/* The code or, where there is none, the verdict: only a pass is called "pass". */
const char *code_word(enum verdict verdict, enum code code);

bool run_is_simulated(const struct record *record);

/* "[simulated] ", "[injected] ", both or nothing. */
const char *run_marks(const struct record *record);

/* NAN for a count that is not known. */
double real_of(uint64_t count);

/* Seconds since 1970, or NAN. */
double run_start_time(const struct record *record);

#endif
