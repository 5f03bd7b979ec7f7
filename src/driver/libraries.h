/* Which files of the driver this process really has in memory. */
#ifndef DRIVER_LIBRARIES_H
#define DRIVER_LIBRARIES_H

#include "base/error.h"

/* Adds the paths that are not in the list yet: libcuda and the driver's compilers. */
void libraries_list(text_list *paths);

/* The path of libcuda in such a list, or NULL. */
const char *libraries_cuda(const text_list *paths);

/* The version in a name such as libcuda.so.580.178.04, or NULL. */
const char *library_version(const char *path);

/* Fails unless all the libraries came from the folder. A NULL folder accepts any. */
bool libraries_are_from(const text_list *paths, const char *folder, struct error *error);

#endif
