/* Defines the `peer` test of the links between GPUs, and decides whether a job includes it. */
#include "workload/peer/peer.h"

#define ROW(method, name) ",peer-" name

const struct test test_peer = {
	.name = "peer",
	.group = "peer",
	.summary = "the links between every two GPUs, by copy engine and by kernel",
	.rows = "peer,peer-fastest" METHODS(ROW),
	.is_between_gpus = true,
};

bool job_names_links(const struct job *job)
{
	return texts_contain(&job->tests, test_peer.name);
}

bool job_tests_links(const struct job *job)
{
	if (job->workload != WORKLOAD_CHECK && job->workload != WORKLOAD_STRESS &&
	    job->workload != WORKLOAD_BENCH)
		return false;
	if (job->tests.count > 0)
		return job_names_links(job);
	return job->workload != WORKLOAD_CHECK || job->test_level >= LEVEL_STANDARD;
}

bool job_is_links_alone(const struct job *job)
{
	LIST_EACH(char *const, name, job->tests)
		if (!test_matches(&test_peer, *name))
			return false;
	return job_names_links(job);
}
