/* The progress of a run on standard error, and its checkpoints. */
#ifndef CLI_LIVE_H
#define CLI_LIVE_H

#include "cli/options/settings.h"

/* A sub-run's parent. Checkpoints save this record, and these lines head the live table. */
struct outer_run {
	const struct settings *settings;
	const struct record *record;
	text_list lines;
};

bool live_has_terminal(void);

/* Calls supervise(), showing progress and saving checkpoints meanwhile. `outer` may be NULL. */
void supervise_live(const struct settings *settings, const struct supervision *supervision,
		    const struct outer_run *outer, struct record *record);

#endif
