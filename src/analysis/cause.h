/* From the observations after a mismatch to its cause. doc/faults.md gives the rules in words. */
#ifndef ANALYSIS_CAUSE_H
#define ANALYSIS_CAUSE_H

#include "record/inquiry.h"

enum { JIT_ROUNDS = 5 };

/* Whether the wrong value was really in DRAM: every way of reading it agreed. */
bool inquiry_is_stored(const struct inquiry *inquiry);

enum cause inquiry_cause(const struct inquiry *inquiry);

/* The cause of all of a GPU's faults. Injected ones do not add up to a pattern. */
enum cause cause_of(const inquiry_list *inquiries, bool injected);

/* Whether more experiments could add nothing. */
bool cause_is_firm(enum cause cause);

#endif
