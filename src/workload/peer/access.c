/* Finds out which GPUs can reach each other's memory, and turns peer access on and off. */
#include <inttypes.h>

#include "workload/peer/mesh.h"

#define MESH_CALL(mesh, function, ...) \
	CUDA_CALL(&(mesh)->cuda, &(mesh)->error, function, __VA_ARGS__)

static enum access *access_of(const struct mesh *mesh, const struct endpoint *one,
			      const struct endpoint *other)
{
	const uint64_t a = (uint64_t)(one - mesh->ends.items);
	const uint64_t b = (uint64_t)(other - mesh->ends.items);

	return &mesh->access[smaller(a, b) * mesh->ends.count + larger(a, b)];
}

bool mesh_is_direct(const struct mesh *mesh, const struct endpoint *one,
		    const struct endpoint *other)
{
	return *access_of(mesh, one, other) == ACCESS_ON;
}

bool mesh_has_atomics(struct mesh *mesh, const struct endpoint *from, const struct endpoint *to)
{
	int has = 0;

	return MESH_CALL(mesh, peer_attribute, &has, PEER_HAS_ATOMICS, from->session.gpu.device,
			 to->session.gpu.device) &&
	       has;
}

static bool can_reach(struct mesh *mesh, const struct endpoint *end, const struct endpoint *peer)
{
	int can = 0;

	return MESH_CALL(mesh, peer_possible, &can, end->session.gpu.device,
			 peer->session.gpu.device) &&
	       can;
}

static enum access enable(struct mesh *mesh, const struct endpoint *end,
			  const struct endpoint *peer)
{
	if (!MESH_CALL(mesh, context_use, end->session.gpu.context))
		return ACCESS_NONE;

	const cuda_status status = mesh->cuda.peer_enable(peer->session.gpu.context, 0);

	if (status == DRIVER_TOO_MANY_PEERS)
		return ACCESS_OFF;
	return status != DRIVER_PEER_UNSUPPORTED &&
			       cuda_check(&mesh->cuda, status, cuda_symbols.peer_enable,
					  &mesh->error)
		       ? ACCESS_ON
		       : ACCESS_NONE;
}

static void disable(struct mesh *mesh, const struct endpoint *end, const struct endpoint *peer)
{
	/* A failure stays in the mesh's error, which ends the job. */
	if (MESH_CALL(mesh, context_use, end->session.gpu.context))
		(void)MESH_CALL(mesh, peer_disable, peer->session.gpu.context);
}

static void announce(struct mesh *mesh, const struct endpoint *one, const struct endpoint *other,
		     const char *state)
{
	mesh_announce(mesh, PHASE_PREPARING, one, other,
		      "turning %s peer access between GPU %" PRIu64 " and GPU %" PRIu64, state,
		      one->record.index, other->record.index);
}

/* Each direction is granted by itself, and a pair has both or neither. */
enum access mesh_connect(struct mesh *mesh, struct endpoint *one, struct endpoint *other)
{
	enum access *access = access_of(mesh, one, other);

	if (*access == ACCESS_ON || *access == ACCESS_NONE)
		return *access;
	announce(mesh, one, other, "on");
	if (!can_reach(mesh, one, other) || !can_reach(mesh, other, one))
		return *access = ACCESS_NONE;
	*access = enable(mesh, one, other);
	if (*access != ACCESS_ON)
		return *access;
	*access = enable(mesh, other, one);
	if (*access != ACCESS_ON)
		disable(mesh, one, other);
	return *access;
}

bool mesh_connect_anyhow(struct mesh *mesh, struct endpoint *one, struct endpoint *other)
{
	if (mesh_connect(mesh, one, other) == ACCESS_OFF) {
		mesh_disconnect_all(mesh);
		if (mesh_connect(mesh, one, other) == ACCESS_OFF)
			cuda_check(&mesh->cuda, DRIVER_TOO_MANY_PEERS, cuda_symbols.peer_enable,
				   &mesh->error);
	}
	return mesh->error.code == CODE_NONE;
}

void mesh_disconnect(struct mesh *mesh, struct endpoint *one, struct endpoint *other)
{
	if (!mesh_is_direct(mesh, one, other))
		return;
	announce(mesh, one, other, "off");
	/* A context that has had an error of its own may be dead. */
	if (one->session.error.code == CODE_NONE)
		disable(mesh, one, other);
	if (other->session.error.code == CODE_NONE)
		disable(mesh, other, one);
	*access_of(mesh, one, other) = ACCESS_OFF;
}

void mesh_disconnect_all(struct mesh *mesh)
{
	LIST_EACH(struct endpoint, one, mesh->ends)
		LIST_EACH(struct endpoint, other, mesh->ends)
			mesh_disconnect(mesh, one, other);
}
