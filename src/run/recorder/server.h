/*
 * The process that serves the program's processes and writes the capture. It alone reads what they
 * send, so the program runs on if it crashes or runs out of memory.
 */
#ifndef RUN_RECORDER_SERVER_H
#define RUN_RECORDER_SERVER_H

#include "run/recorder/recording.h"

struct capture_server {
	pid_t pid;
	int channel; /* negative if it did not start */
};

/* It goes on with its own copy of the recording, and ends when we do. */
struct capture_server server_start(struct recording *recording, int listener);

/* Tells it how the program ended, and waits for it. False if the recording had stopped before. */
bool server_finish(const struct capture_server *server, int wait_status);

#endif
