/* The files that a probe request names, read and checked before any GPU is touched. */
#ifndef CLI_OPTIONS_KERNEL_FILES_H
#define CLI_OPTIONS_KERNEL_FILES_H

#include "workload/replay/request.h"

/*
 * Completes the request: the path of ptxas, the entry's full name, and the files' sizes and copies,
 * which last as long as this process. An error is bad-file, or has no code if it is one of usage.
 */
bool probe_read_files(struct probe_request *request, struct error *error);

/*
 * Has probe_read_files() take the copies of an earlier request with the same kernel, since a pipe
 * can be read only once, and a file may have changed.
 */
void probe_share_files(struct probe_request *request, const struct probe_request *earlier);

/* Adds the path of each file that the request reads or runs. */
void probe_list_files(const struct probe_request *request, text_list *paths);

#endif
