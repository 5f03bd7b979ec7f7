/*
 * A user's kernel, held against its PTX. The driver checks none of this: it reads as many
 * arguments as the kernel has, whatever it was given.
 */
#ifndef WORKLOAD_PROBE_SIGNATURE_H
#define WORKLOAD_PROBE_SIGNATURE_H

#include "workload/replay/request.h"

/*
 * Sets the request's entry to its full name: the only one if none was named, or the one that C++
 * mangled from the name; and so the names of its constants. Errors in the PTX have the code
 * bad-file; those in the request have none.
 */
bool signature_match(struct probe_request *request, const char *ptx, struct error *error);

#endif
