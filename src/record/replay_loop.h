/* What `stress --replay` saw of each captured launch. */
#ifndef RECORD_REPLAY_LOOP_H
#define RECORD_REPLAY_LOOP_H

#include "record/result.h"

enum launch_role { ROLE_UNDECIDED, ROLE_KNOWN_ANSWER, ROLE_ORDER_DEPENDENT, ROLE_NOT_REPLAYED };

/* A run is wrong if the program got something else. */
struct looped_launch {
	uint64_t number; /* among the capture's launches */
	char *kernel;	 /* its readable name */
	uint64_t repetition;
	uint64_t blocks;
	enum launch_role role;
	char *reason; /* why it was left out */
	bool stopped; /* its first run ended a worker */

	uint64_t runs;
	uint64_t wrong_runs;
	uint64_t wrong_address; /* of a wrong word, as the program had it; or UNKNOWN */
	bool is_steadily_wrong; /* its first runs agreed with each other, but not with the program
				 */

	/* Runs that are proven to have had only as many multiprocessors as the grid has blocks. */
	uint64_t placed_runs;
	uint64_t placed_wrong_runs;
	uint64_t sms_reached;
	bin_list wrong_by_sm; /* each such run counts for all of its multiprocessors */
};

struct replay_loop {
	char *captured_on; /* the model and the driver */
	uint64_t uncaptured_kernels;
	double seconds;
	LIST_OF(struct looped_launch) launches;
};

extern const char *const launch_role_names[ROLE_NOT_REPLAYED + 1];
extern const struct schema looped_launch_schema, replay_loop_schema;

static inline bool looped_launch_is_wrong(const struct looped_launch *launch)
{
	return launch->role == ROLE_KNOWN_ANSWER && launch->wrong_runs > 0;
}

/* These accept NULL. */
uint64_t loop_count_role(const struct replay_loop *loop, enum launch_role role);
uint64_t loop_count_wrong(const struct replay_loop *loop);

#endif
