/* Capturing the sample program, and looking at the result. */
#ifndef TESTS_CAPTURE_CAPTURED_H
#define TESTS_CAPTURE_CAPTURED_H

#include <stdlib.h>

#include "capture/capture.h"
#include "support/program.h"

#define SAMPLE build_path("tests/bin/sample")

static inline void release_capture(void *capture)
{
	capture_close(capture);
	free(capture);
}

/* It lasts as long as the case, and all its data has been checked. */
static inline struct capture *open_capture(const char *folder)
{
	struct capture *capture = malloc(sizeof(*capture));
	struct error error = {0};

	ck_assert_msg(capture_open(folder, capture, &error) && capture_verify(capture, &error),
		      "%s", error.reason);
	at_case_end(release_capture, capture);
	return capture;
}

#endif
