/* What a person sees while a run goes on, on standard error, and its saving along the way. */
#ifndef CLI_LIVE_H
#define CLI_LIVE_H

#include "cli/checkpoint.h"
#include "cli/options/settings.h"

/* What has been told of one GPU. */
struct printed {
	uint64_t faults;
	uint64_t problems;
	enum cause cause;
	bool has_cause;
};

/* The larger run of which this is one round: it is saved in its place, and its lines stand above.
 */
struct outer_run {
	const struct settings *settings;
	const struct record *record;
	text_list lines;
};

struct live {
	const struct settings *settings;
	const struct outer_run *outer; /* may be set after live_start() */
	bool on_terminal;
	uint64_t lines_drawn;
	double drawn_at; /* seconds into the run */
	struct checkpoint_state saving;
	bool saving_failed;
	LIST_OF(struct printed) printed;
	text_list families; /* of miscompiles, that have been told */
	text_list links_printed;
};

bool live_has_terminal(void);

/* The observer to give to supervise(). */
struct observer live_start(struct live *live, const struct settings *settings);

/* Takes the live lines off the terminal. */
void live_end(struct live *live);

#endif
