/* The probe workload: every build of every probe, run several times. */
#include "workload/fuzz/known.h"
#include "workload/probe/probe.h"
#include "workload/replay/ptxas.h"
#include "workload/replay/run_builds.h"
#include "workload/workloads.h"

static bool run_builtin(struct session *session, struct probe *probe)
{
	struct build_runner runner = {.session = session, .probe = probe};
	struct plan plan;

	plan_builtin(&plan, probe_named(probe->name), session->job->seed);

	const bool ok = builds_open(&runner, &plan) && builds_run_from(&runner, 0, plan.ptx);

	builds_close(&runner);
	plan_free(&plan);
	return ok;
}

static bool run_probe(struct session *session, struct probe *probe)
{
	text_set(&session->progress.activity, probe->name);

	const bool ok = (probe->file ? run_user_kernel : run_builtin)(session, probe);

	session->stop_for_fault |= session->job->stop_on_error && any_was_wrong_from(probe, 0);
	return ok;
}

static void add_probe(struct probes *probes, const char *name, const char *file)
{
	struct probe *probe = schema_init(&probe_schema, LIST_ADD(probes->kernels));

	probe->name = text_copy(name);
	probe->file = text_copy(file);
}

static void choose_probes(const struct job *job, struct probes *probes)
{
	if (job->probe.ptx.path) {
		add_probe(probes, job->probe.entry, job->probe.ptx.path);
		return;
	}
	for (const struct builtin_probe *const *probe = probe_table; *probe; probe++)
		if (job->tests.count == 0 || texts_contain(&job->tests, (*probe)->name))
			add_probe(probes, (*probe)->name, NULL);
}

void probe_run(struct session *session)
{
	struct gpu_record *record = session->record;
	const char *ptxas = session->job->probe.ptxas;
	uint64_t finished = 0;

	record->probes = schema_new(&probes_schema);
	choose_probes(session->job, record->probes);
	record->probes->ptxas = text_copy(ptxas);
	if (ptxas)
		record->probes->ptxas_version = ptxas_version(ptxas, &session->error);
	LIST_EACH(struct probe, probe, record->probes->kernels)
		finished += session_continues(session) && run_probe(session, probe);
	record->complete =
		finished == record->probes->kernels.count && probe_known_families(session) &&
		finished + record->known_bugs.count > 0 && session->error.code == CODE_NONE;
	if (record->complete)
		record->passes = runs_asked(session->job);
}
