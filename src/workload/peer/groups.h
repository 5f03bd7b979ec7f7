/* Which GPUs send to one another at once, where the driver allows too few peers for all to. */
#ifndef WORKLOAD_PEER_GROUPS_H
#define WORKLOAD_PEER_GROUPS_H

#include "workload/peer/mesh.h"

typedef LIST_OF(struct endpoint *) end_list;

/* Orders the ends so that each run of the mesh's group size has the pairs that have sent least. */
void order_for_groups(const struct mesh *mesh, const end_list *ends);

#endif
