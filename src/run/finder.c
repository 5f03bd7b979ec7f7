#include "gpu/describe.h"
#include "run/message.h"
#include "run/roles.h"

/* A GPU that will not describe itself is listed with its problem, and does not hide the others. */
static void add_gpu(const struct cuda *cuda, int ordinal, struct record *record)
{
	struct gpu_record *gpu = schema_init(&gpu_record_schema, LIST_ADD(record->gpus));
	struct error error = {0};
	cuda_device device;

	if (!CUDA_CALL(cuda, &error, device_get, &device, ordinal) ||
	    !describe_gpu(cuda, device, gpu, &error))
		notes_add_error(&gpu->problems, &error);
}

void finder_run(const struct job *job)
{
	static const char *const parts[] = {RUN_KEY(driver), RUN_KEY(gpus), NULL};
	json_t *message = message_new();
	struct error error = {0};
	struct record record;
	struct cuda cuda;
	int count = 0;

	schema_init(&record_schema, &record);
	if (load_driver(&cuda, job->driver_folder, &record.driver, &error) &&
	    CUDA_CALL(&cuda, &error, device_count, &count) && count == 0)
		cuda_check(&cuda, DRIVER_NO_DEVICE, cuda_symbols.device_count, &error);
	for (int ordinal = 0; ordinal < count; ordinal++)
		add_gpu(&cuda, ordinal, &record);

	message_put(message, KEY_RECORD, schema_write_some(&record_schema, &record, parts));
	message_put_problems(message, &record.problems, &error);
	parent_send_done(message);
	schema_clear(&record_schema, &record);
	/* Without a job there is nothing more to do, and nothing has failed. */
	if (count == 1)
		(void)role_run(worker_run, parent_receive());
}
