/* The state of each GPU of a run in progress, in words. */
#ifndef CLI_LIVE_LINES_H
#define CLI_LIVE_LINES_H

#include "run/supervision.h"

/* For a terminal of 80 columns: the time, the columns' titles, and a line for each GPU. */
void live_table(const struct record *record, const struct live_gpu *gpus, text_list *lines);

/* For a log, where a line must explain itself. The caller frees it. */
char *live_sentence(const struct live_gpu *gpu);

#endif
