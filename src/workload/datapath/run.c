/* Opens what the datapath tests share, and runs one of them. */
#include "base/clock.h"
#include "workload/datapath/datapath.h"
#include "workload/datapath/hooks.h"

bool datapath_open(struct session *session)
{
	struct path needs = {0};

	if (!compute_open_buffers(session))
		return false;

	struct answer_buffers *buffers = &session->compute->buffers;

	for (const struct calculation *const *each = all_paths; *each; each++)
		if (loader_has(&session->loader, &(*each)->kernel))
			path_add_needs(&needs, (*each)->path);
	if (!session->record->datapath)
		session->record->datapath = schema_new(&arithmetic_schema);
	session->compute->examine_path = examine_path;
	/* A diagnosis may have loaded more kernels since the last call. */
	return path_memory_close(&buffers->paths, &session->gpu) &&
	       path_memory_open(&buffers->paths, &session->gpu, &session->arena, &needs,
				buffers->most_blocks);
}

void datapath_run(struct pass *pass)
{
	struct session *session = pass->session;
	const double started = clock_now();

	for (const struct arithmetic_kind *const *each = pass->params.test->kinds; *each; each++) {
		const struct calculation *calculation = kernel_of_kind(session, *each, 0);

		if (calculation)
			test_calculation(pass, calculation, NULL, launch_seconds(session));
	}
	session->record->load_seconds += clock_now() - started;
}
