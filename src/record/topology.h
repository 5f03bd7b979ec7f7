/* How NVML says that the GPUs of a run reach one another. */
#ifndef RECORD_TOPOLOGY_H
#define RECORD_TOPOLOGY_H

#include "schema/schema.h"

/* NVLink, or else how far up the PCIe tree the data has to go. */
enum route {
	ROUTE_UNKNOWN,
	ROUTE_NVLINK,
	ROUTE_SWITCH,
	ROUTE_SWITCHES,
	ROUTE_HOST_BRIDGE,
	ROUTE_NODE,
	ROUTE_SYSTEM,
	ROUTE_COUNT
};

/* A path is the same in both directions, and is listed once. */
struct peer_path {
	uint64_t from; /* GPU indexes */
	uint64_t to;
	enum route route;
	uint64_t nvlinks; /* that can carry its data */
	enum answer peer_access;
};
typedef LIST_OF(struct peer_path) path_list;

extern const char *const route_names[ROUTE_COUNT];
extern const struct schema peer_path_schema;

/* A path that is not listed comes back with an unknown route. */
struct peer_path path_between(const path_list *paths, uint64_t one, uint64_t other);

#endif
