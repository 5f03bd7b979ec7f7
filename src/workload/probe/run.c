/* The probe workload: every build of every probe, run several times. */
#include "workload/fuzz/known.h"
#include "workload/probe/captured.h"
#include "workload/probe/planned.h"
#include "workload/probe/probe.h"
#include "workload/replay/ptxas.h"
#include "workload/workloads.h"

static bool run_builtin(struct session *session, struct probe *probe)
{
	struct plan_probe state = {.session = session, .probe = probe};
	struct plan plan;

	plan_builtin(&plan, probe_named(probe->name), session->job->seed);

	const bool ok = planned_open(&state, &plan) && planned_compare(&state, 0);

	planned_close(&state);
	plan_free(&plan);
	return ok;
}

static bool run_probe(struct session *session, struct probe *probe)
{
	text_set(&session->progress.activity, probe->name);

	const bool ok = (probe->file ? run_user_kernel : run_builtin)(session, probe);

	session->stop_for_fault |=
		session->job->stop_on_error && any_was_wrong_from(&probe->builds, 0);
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

static bool run_probes(struct session *session, struct probes *probes)
{
	struct known_probes *known = known_probes_start(session);
	uint64_t finished = 0;

	choose_probes(session->job, probes);
	LIST_EACH(struct probe, probe, probes->kernels)
		finished += session_continues(session) && run_probe(session, probe);
	return known_probes_end(known, finished == probes->kernels.count) &&
	       finished + session->record->known_bugs.count + session->record->skipped.count > 0;
}

void probe_run(struct session *session)
{
	struct gpu_record *record = session->record;
	const struct job *job = session->job;

	record->probes = schema_new(&probes_schema);
	record->probes->ptxas = text_copy(job->probe.ptxas);
	if (job->probe.ptxas)
		record->probes->ptxas_version = ptxas_version(job->probe.ptxas, &session->error);
	record->complete =
		(job->replay.folder ? run_captured_kernels : run_probes)(session, record->probes) &&
		session->error.code == CODE_NONE;
	if (record->complete)
		record->passes = runs_asked(job);
}
