#include "run/roles.h"

#include <unistd.h>

#include "base/file.h"
#include "run/message.h"
#include "workload/fuzz/sandbox.h"
#include "workload/generated/producer.h"

int role_run(void (*run)(const struct job *job), json_t *json)
{
	struct error error = {0};
	struct job job;
	const bool ok =
		schema_read(&job_schema, schema_init(&job_schema, &job), json, &error) && json;

	json_decref(json);
	if (ok)
		run(&job);
	schema_clear(&job_schema, &job);
	return ok ? EXIT_PASS : EXIT_INCONCLUSIVE;
}

bool run_if_child(int argc, char **argv, int *exit_status)
{
	static const struct {
		const char *name;
		void (*run)(const struct job *job);
	} roles[] = {{ROLE_FINDER, finder_run},
		     {ROLE_WATCHER, watcher_run},
		     {ROLE_WORKER, worker_run},
		     {ROLE_PEERS, peers_run}};

	for (size_t i = 0; i < ARRAY_LENGTH(roles); i++) {
		if (argc == 2 && text_equal(argv[1], roles[i].name) &&
		    is_socket(PARENT_DESCRIPTOR)) {
			*exit_status = role_run(roles[i].run, json_loadfd(STDIN_FILENO, 0, NULL));
			return true;
		}
	}
	return run_if_sandbox(argc, argv, exit_status) || run_if_producer(argc, argv, exit_status);
}
