/*
 * Checks the user's arguments against the kernel's PTX. The driver does not: it reads as many
 * arguments as the kernel has, whatever it was given.
 */
#ifndef WORKLOAD_PROBE_SIGNATURE_H
#define WORKLOAD_PROBE_SIGNATURE_H

#include "workload/replay/request.h"

/*
 * Replaces the names of the request's entry and constants by their mangled names. With no entry
 * named, takes the only kernel, and with no block that of its .reqntid. Only errors in the PTX have
 * a code, bad-file.
 */
bool signature_match(struct probe_request *request, const char *ptx, struct error *error);

#endif
