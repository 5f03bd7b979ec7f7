/* The parent's side of a run. It never loads the driver, so it can always keep its deadlines. */
#ifndef RUN_SUPERVISOR_H
#define RUN_SUPERVISOR_H

#include "run/supervision.h"

/* Fills a new record with observations; judge_record() gives the verdict. */
void supervise(const struct job *job, const struct supervision *supervision,
	       const struct observer *observer, struct record *record);

#endif
