/* The time, for deadlines and for records. */
#ifndef BASE_CLOCK_H
#define BASE_CLOCK_H

#include "base/units.h"

/* Seconds from an arbitrary start that all processes share; never goes back. */
double clock_now(void);

/* The CPU time that this thread has used. */
double clock_thread_seconds(void);

/* May end early, for a signal. */
void clock_sleep(double seconds);

/* The date and time, as 2026-01-31T12:00:00Z. */
struct label clock_timestamp(void);

#endif
