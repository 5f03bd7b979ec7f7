/* The file of the preloaded library, which the build turns into an array. */
#ifndef RUN_RECORDER_LIBRARY_H
#define RUN_RECORDER_LIBRARY_H

#include <stdint.h>

extern const unsigned char preload_library[];
extern const uint64_t preload_library_size;

#endif
