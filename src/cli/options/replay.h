/* The options that choose a program's launches, to capture or to replay. */
#ifndef CLI_OPTIONS_REPLAY_H
#define CLI_OPTIONS_REPLAY_H

#include "cli/options/settings.h"

bool take_kernel(struct settings *settings, const char *value, struct error *error);
bool take_skip(struct settings *settings, const char *value, struct error *error);
bool take_max_size(struct settings *settings, const char *value, struct error *error);

/* Whether there is --replay, or a program to capture and replay. */
static inline bool settings_replay(const struct settings *settings)
{
	return settings->job.replay.folder || settings->capture.command.count > 0;
}

/* The parser calls this for each command that has TOPIC_REPLAY. */
void check_replay_options(struct settings *settings, struct error *error);

#endif
