/* Running a user's program, and saving its launches. This process loads no driver for it. */
#ifndef RUN_RECORDER_RECORDER_H
#define RUN_RECORDER_RECORDER_H

#include "run/recorder/request.h"

void capture_request_free(struct capture_request *request);

/*
 * Captures into a folder that is new or empty. The program has our streams, and gets the signals
 * that are sent to us. Of the descriptors that we inherited we keep only standard error. After a
 * failure it has not run. No other thread may be running.
 */
bool capture_program(const struct capture_request *request, const char *folder,
		     struct program_result *result, struct error *error);

/* The same with its output on standard error and our descriptors kept. It is killed at a time of
 * clock_now() unless that is NAN. */
bool capture_program_aside(const struct capture_request *request, const char *folder,
			   double deadline, struct program_result *result, struct error *error);

/* A zeroed one has no folder. */
struct temporary_capture {
	char *folder;
	pid_t remover; /* a process that removes it once we are gone, however we go */
	int pipe;
};

/*
 * For probe and doctor: capture_program_aside() into a new private folder in TMPDIR, which must be
 * removed even after a failure. A signal that interrupted the program is then raised here too.
 */
bool capture_temporarily(const struct capture_request *request, double deadline,
			 struct temporary_capture *temporary, struct error *error);
void temporary_capture_remove(struct temporary_capture *temporary);

#endif
