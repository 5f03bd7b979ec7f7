/* Independent pieces of work, spread over a few processors. */
#ifndef BASE_PARALLEL_H
#define BASE_PARALLEL_H

#include <stdint.h>

/* Counts the CPUs that this process may run on. */
uint64_t count_processors(uint64_t if_unknown);

/* Calls work once for each number below count, in any order, and returns when all are done. */
void parallel_for(uint64_t count, void (*work)(uint64_t number, void *context), void *context);

#endif
