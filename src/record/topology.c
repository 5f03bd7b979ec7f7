#include "record/topology.h"

const char *const route_names[] = {NULL,	  "nvlink", "switch", "switches",
				   "host-bridge", "node",   "system"};

SCHEMA(peer_path,
	FIELD(peer_path, from, COUNT),
	FIELD(peer_path, to, COUNT),
	FIELD_NAMED(peer_path, route, route),
	FIELD(peer_path, nvlinks, COUNT),
	FIELD(peer_path, peer_access, ANSWER));

struct peer_path path_between(const path_list *paths, uint64_t one, uint64_t other)
{
	LIST_EACH(const struct peer_path, path, *paths)
		if ((path->from == one && path->to == other) ||
		    (path->from == other && path->to == one))
			return *path;
	return (struct peer_path){one, other};
}
