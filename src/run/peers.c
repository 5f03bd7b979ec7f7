/* The one process that sees all the GPUs. */
#include "base/alloc.h"
#include "run/message.h"
#include "run/roles.h"
#include "workload/peer/mesh.h"
#include "workload/peer/peer.h"

/* If the parent has gone, its socket is closed too, which stops the job. */
static void send_value(const char *key, json_t *value)
{
	(void)message_send(PARENT_DESCRIPTOR, message_put(message_new(), key, value));
}

static void send_step(const struct peer_step *step)
{
	send_value(KEY_STEP, schema_write(&peer_step_schema, step));
}

static void send_link(const struct peer_link *link)
{
	send_value(KEY_LINK, schema_write(&peer_link_schema, link));
}

static void add_parts(json_t *gpu, const struct gpu_record *record, const char *const *names)
{
	json_t *parts = schema_write_some(&gpu_record_schema, record, names);

	allocated(json_object_update(gpu, parts) == 0 ? gpu : NULL);
	json_decref(parts);
}

/* A worker's results for the GPU are kept, unless the GPU has now shown a fault of its own. */
static bool report(const struct session *session)
{
	static const char *const work[] = {GPU_KEY(passes), GPU_KEY(load_seconds),
					   GPU_KEY(libraries), NULL};
	static const char *const faults[] = {GPU_KEY(memory), GPU_KEY(faults), GPU_KEY(extent),
					     GPU_KEY(inquiries), NULL};
	static const char *const arithmetic[] = {GPU_KEY(arithmetic), NULL};
	const struct gpu_record *record = session->record;
	json_t *message = message_new();
	json_t *gpu = message_new();

	if (job_is_links_alone(session->job))
		add_parts(gpu, record, work);
	if (record->faults.bad_words > 0)
		add_parts(gpu, record, faults);
	if (record->faults.bad_words > 0 && record->arithmetic)
		add_parts(gpu, record, arithmetic);
	message_put(message, KEY_GPU, gpu);
	message_put(message, KEY_INDEX, json_integer((json_int_t)record->index));
	message_put(message, KEY_PROGRESS, schema_write(&progress_schema, &session->progress));
	message_put_problems(message, &record->problems, &session->error);
	return message_send(PARENT_DESCRIPTOR, message);
}

static void send_error(const struct error *error)
{
	/* A wrong call of ours cannot cause an ECC or NVLink error, or end a licence. */
	const bool is_not_our_bug =
		error->code == CODE_ECC || error->between_gpus || error->code == CODE_UNLICENSED;
	const enum code code = is_not_our_bug || code_verdict(error->code) != VERDICT_FAIL
				       ? error->code
				       : CODE_DRIVER_ERROR;

	if (code != CODE_NONE)
		send_value(KEY_FAILURE,
			   schema_write(&note_schema, &(struct note){code, (char *)error->reason}));
}

void peers_run(const struct job *job)
{
	static const struct mesh_hooks hooks = {report, parent_listen, send_step, send_link};
	struct mesh mesh;

	mesh_open(&mesh, job, &hooks);

	const bool is_complete = mesh_work(&mesh);
	json_t *last = message_put(message_new(), KEY_COMPLETE, json_boolean(is_complete));

	send_error(&mesh.error);
	mesh_close(&mesh);
	message_put(last, KEY_GROUP_SIZE, json_integer((json_int_t)mesh.group_size));
	parent_send_done(last);
	mesh_free(&mesh);
}
