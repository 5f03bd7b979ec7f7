#include "workload/fuzz/job_target.h"

bool job_target(struct session *session, const char *ptxas_version, struct program_target *target)
{
	const unsigned int architecture = (unsigned int)session->gpu.architecture;
	const uint64_t limit = smaller(session->job->fuzz.instructions, architecture);
	int driver = 0;

	if (!GPU_CALL(&session->gpu, version, &driver))
		return false;

	const unsigned int cuda =
		ptxas_version ? cuda_version_of(ptxas_version) : (unsigned int)driver;

	*target = target_for(architecture, cuda);
	target->set = target_for((unsigned int)limit, cuda).set;
	return true;
}
