#include "record/replay_loop.h"

const char *const launch_role_names[] = {NULL, "known-answer", "order-dependent", "not-replayed"};

/* clang-format off */
SCHEMA(looped_launch,
	FIELD(looped_launch, number, COUNT),
	FIELD(looped_launch, kernel, TEXT),
	FIELD(looped_launch, repetition, COUNT),
	FIELD(looped_launch, blocks, COUNT),
	FIELD_NAMED(looped_launch, role, launch_role),
	FIELD(looped_launch, reason, TEXT),
	FIELD(looped_launch, stopped, BOOL),
	FIELD(looped_launch, runs, COUNT),
	FIELD(looped_launch, wrong_runs, COUNT),
	FIELD(looped_launch, wrong_address, OFFSET),
	FIELD(looped_launch, is_steadily_wrong, BOOL),
	FIELD(looped_launch, placed_runs, COUNT),
	FIELD(looped_launch, placed_wrong_runs, COUNT),
	FIELD(looped_launch, sms_reached, COUNT),
	FIELD_LIST(looped_launch, wrong_by_sm, bin));

SCHEMA(replay_loop,
	FIELD(replay_loop, captured_on, TEXT),
	FIELD(replay_loop, uncaptured_kernels, COUNT),
	FIELD(replay_loop, seconds, REAL),
	FIELD_LIST(replay_loop, launches, looped_launch));
/* clang-format on */

uint64_t loop_count_role(const struct replay_loop *loop, enum launch_role role)
{
	uint64_t count = 0;

	if (loop)
		LIST_EACH(const struct looped_launch, launch, loop->launches)
			count += launch->role == role;
	return count;
}

uint64_t loop_count_wrong(const struct replay_loop *loop)
{
	uint64_t count = 0;

	if (loop)
		LIST_EACH(const struct looped_launch, launch, loop->launches)
			count += looped_launch_is_wrong(launch);
	return count;
}
