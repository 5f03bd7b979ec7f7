#include "driver/libraries.h"
#include "gpu/describe.h"
#include "run/message.h"
#include "run/roles.h"
#include "workload/workloads.h"

/* The parts of a GPU's record that a worker owns. */
static const char *const worker_fields[] = {
	GPU_KEY(passes),     GPU_KEY(load_seconds), GPU_KEY(memory),	  GPU_KEY(results),
	GPU_KEY(tests),	     GPU_KEY(skipped),	    GPU_KEY(faults),	  GPU_KEY(extent),
	GPU_KEY(inquiries),  GPU_KEY(libraries),    GPU_KEY(arithmetic),  GPU_KEY(datapath),
	GPU_KEY(load_steps), GPU_KEY(generated),    GPU_KEY(repro),	  GPU_KEY(probes),
	GPU_KEY(known_bugs), GPU_KEY(fuzz),	    GPU_KEY(replay_loop), NULL};

static json_t *status_message(const struct session *session)
{
	json_t *message = message_new();

	/* A worker without the addresses must not replace what earlier ones found. */
	if (!session->reports_only_progress && !session->progress.lacks_addresses)
		message_put(message, KEY_GPU,
			    schema_write_some(&gpu_record_schema, session->record, worker_fields));
	message_put(message, KEY_PROGRESS, schema_write(&progress_schema, &session->progress));
	message_put_problems(message, &session->record->problems, &session->error);
	return message;
}

static bool report(const struct session *session)
{
	return message_send(PARENT_DESCRIPTOR, status_message(session));
}

static bool find_own_gpu(struct session *session, struct cuda *cuda)
{
	struct error *error = &session->error;
	struct driver driver = {0};
	const bool found = load_driver(cuda, session->job->driver_folder, &driver, error) &&
			   CUDA_CALL(cuda, error, device_get, &session->gpu.device, 0) &&
			   describe_gpu(cuda, session->gpu.device, session->record, error);

	schema_clear(&driver_schema, &driver);
	session->gpu.cuda = cuda;
	return found && (text_equal(session->record->uuid, session->job->uuid) ||
			 fail(error, CODE_DRIVER_ERROR, "the driver gave %s in place of %s",
			      session->record->uuid, session->job->uuid));
}

void worker_run(const struct job *job)
{
	struct gpu_record record;
	struct session session;
	struct cuda cuda;

	session_init(&session, job, &record);
	session.report = report;
	session.listen = parent_listen;
	if (find_own_gpu(&session, &cuda) && session_open(&session))
		workload_run(&session);

	/* The driver loads its compiler only once there is something to compile. */
	libraries_list(&record.libraries);
	record.complete &=
		libraries_are_from(&record.libraries, job->driver_folder, &session.error);
	session_close(&session);

	json_t *message = status_message(&session);

	if (!session.progress.lacks_addresses)
		message_put(json_object_get(message, KEY_GPU), "complete",
			    json_boolean(record.complete));
	parent_send_done(message);
	schema_clear(&gpu_record_schema, &record);
}
