/* Which program to capture and how, and what became of it. */
#ifndef RUN_RECORDER_REQUEST_H
#define RUN_RECORDER_REQUEST_H

#include <sys/types.h>

#include "base/error.h"
#include "base/number.h"

#define DEFAULT_CAPTURE_SIZE (8 * GIB)

struct capture_request {
	text_list command;
	text_list patterns; /* of the kernels to save; none means all */
	double skip_seconds;
	uint64_t max_size; /* 0 for the default */
};

struct program_result {
	int wait_status;
	int start_error;  /* an errno if the program could not be started, else 0 */
	int interruption; /* the last SIGINT, SIGTERM or SIGHUP that we got meanwhile, or 0 */
	bool is_cut_off;  /* the recording stopped before the program did */
};

#endif
