#include "support/mesh.h"

#include "base/alloc.h"
#include "support/device.h"

static bool report_nothing(const struct session *session)
{
	(void)session;
	return true;
}

static struct order hear_nothing(double seconds)
{
	(void)seconds;
	return (struct order){ORDER_NONE};
}

static void announce_nothing(const struct peer_step *step)
{
	(void)step;
}

static void tell_nothing(const struct peer_link *link)
{
	(void)link;
}

struct fixture {
	struct device_under_test *device;
	struct job job;
	struct mesh mesh;
};

static void close_fixture(void *object)
{
	struct fixture *fixture = object;

	mesh_close(&fixture->mesh);
	LIST_EACH(const struct endpoint, end, fixture->mesh.ends)
		ck_assert_str_eq(end->session.error.reason, "");
	mesh_free(&fixture->mesh);
	ck_assert(GPU_CALL(&fixture->device->gpu, context_use, fixture->device->gpu.context));
	schema_clear(&job_schema, &fixture->job);
}

struct mesh *open_mesh(enum workload workload, uint64_t contexts)
{
	static const struct mesh_hooks line = {report_nothing, hear_nothing, announce_nothing,
					       tell_nothing};
	struct fixture *fixture = keep(allocate(1, sizeof(*fixture)));
	struct job *job = schema_init(&job_schema, &fixture->job);

	fixture->device = open_device(SMALLEST_MEMORY);
	job->workload = workload;
	for (uint64_t i = 0; i < contexts; i++) {
		struct job *end = schema_init(&job_schema, LIST_ADD(job->ends));

		end->workload = workload;
		end->uuid = text_copy(fixture->device->facts.uuid);
		end->index = i;
		/* Each context's memory would make the GPU look busy to the next. */
		end->memory.percent = 100;
		for (uint64_t earlier = 0; earlier < i; earlier++)
			*LIST_ADD(job->topology) = (struct peer_path){earlier, i, ROUTE_NVLINK};
	}
	mesh_open(&fixture->mesh, job, &line);
	LIST_EACH(const struct endpoint, end, fixture->mesh.ends)
		ck_assert_msg(end->is_healthy, "%s%s", fixture->mesh.error.reason,
			      end->session.error.reason);
	at_case_end(close_fixture, fixture);
	return &fixture->mesh;
}
