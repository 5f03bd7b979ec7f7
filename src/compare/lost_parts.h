/* Hardware that a GPU has less of than it had, or than another of its model has. */
#ifndef COMPARE_LOST_PARTS_H
#define COMPARE_LOST_PARTS_H

#include "compare/grouping.h"

/* Adds a note for all that `after` has less of. Both are of one model, and neither is empty. */
void note_lost_parts(const selection *before, const selection *after, note_list *notes);

/* The same for only what the design of a GPU fixes, against another with its PCI device ID. */
void note_less_hardware(const struct summary *peer, const struct summary *run, note_list *notes);

/* Whether `run` has more of any such part. */
bool has_more_hardware(const struct summary *run, const struct summary *other);

#endif
