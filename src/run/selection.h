/* Which GPUs --device means. */
#ifndef RUN_SELECTION_H
#define RUN_SELECTION_H

#include "record/record.h"

/* Whether the text is `all`, an index, a UUID or the start of one, or a PCI bus id. */
bool selector_is_valid(const char *selector);
bool selects_all(const text_list *selectors);

/* Sorts the record's GPUs into PCI order and numbers them. */
void gpus_number(struct record *record);

/* Drops the GPUs that are not selected. Each selector must match exactly one, or none stays. */
bool gpus_select(struct record *record, const text_list *selectors, struct error *error);

#endif
