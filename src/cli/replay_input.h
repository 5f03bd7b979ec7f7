/* The capture that a command replays: that of --replay, or a temporary one of its program. */
#ifndef CLI_REPLAY_INPUT_H
#define CLI_REPLAY_INPUT_H

#include "cli/options/settings.h"

struct replay_input {
	struct settings settings; /* borrows from those given, and names the capture's folder */
	struct temporary_capture temporary;
};

/*
 * Begins the record, and then runs the program or checks the capture, if there is one. False, with
 * the reason among the record's problems, if the run cannot start. End it even then.
 */
bool replay_input_begin(struct replay_input *input, const struct settings *settings,
			struct record *record);
void replay_input_end(struct replay_input *input);

#endif
