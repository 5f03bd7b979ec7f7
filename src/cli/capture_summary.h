/* What the commands that run a user's program share. */
#ifndef CLI_CAPTURE_SUMMARY_H
#define CLI_CAPTURE_SUMMARY_H

#include "capture/capture.h"

/* Says on standard error what was saved, what was left out and why, and how the program ended. */
void tell_capture(const struct capture *capture);

#endif
