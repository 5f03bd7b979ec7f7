#include "workload/fuzz/known.h"

#include <stdlib.h>

#include "generator/family.h"
#include "generator/notation.h"
#include "workload/fuzz/job_target.h"
#include "workload/fuzz/repeat.h"

/* Starting a process costs more than most probes. A few let the hangs time out in parallel. */
enum { MOST_WORKERS = 4 };

enum { LEVELS = DEFAULT_JIT_LEVEL + 1 };

struct tasks {
	struct session *session;
	uint64_t next; /* counts through the levels of each of the record's known bugs */
};

/* The result of one probe at one optimisation level. */
struct trial {
	enum bug_state state;
	enum symptom_kind symptom;
	struct repeats repeats;
	bool follows_build;
};

static void classify_values(const struct family *family, const struct program *probe,
			    const struct repeats *repeats, struct trial *trial)
{
	const bool is_explained =
		repeats->wrong.found && family_explains(family, probe, &repeats->wrong);

	trial->repeats = *repeats;
	if (!repeats->wrong.found)
		trial->state = BUG_ABSENT;
	else if (repeats->is_widespread && is_explained)
		trial->state = BUG_PRESENT;
	else
		trial->state = repeats->is_steady ? BUG_DIFFERENT : BUG_UNSTEADY;
}

static bool try_level(struct compile_worker *worker, const struct family *family,
		      const struct program *probe, uint64_t level, struct trial *trial)
{
	const bool may_crash = family_breaks_compiler(family);
	struct sandbox *sandbox = &worker->sandbox;
	struct repeats repeats;

	*trial = (struct trial){0};
	if (programs_compile(worker, probe, 1, level, may_crash ? 0 : COMPILE_NO_LIMIT)) {
		if (!repeat_everywhere(worker, probe, 0, &repeats))
			return false;
		classify_values(family, probe, &repeats, trial);
		return true;
	}
	if (!sandbox->has_failed)
		return false;
	trial->symptom = sandbox->failure;
	trial->state =
		may_crash && sandbox->failure != SYMPTOM_REFUSAL ? BUG_PRESENT : BUG_DIFFERENT;
	sandbox->error = (struct error){0};
	return true;
}

static bool is_same_value(const struct fuzz_mismatch *mismatch, const struct wrong_value *wrong)
{
	return mismatch && mismatch->output == wrong->output && mismatch->thread == wrong->thread &&
	       mismatch->actual == wrong->actual;
}

static void note_controls(struct known_bug *bug, const struct trial *trial)
{
	const bool is_first = bug->state == BUG_NOT_RUN;

	bug->controls.follows_build |= trial->follows_build;
	bug->controls.uniform = trial->repeats.is_uniform &&
				(is_first || (bug->controls.uniform &&
					      is_same_value(bug->mismatch, &trial->repeats.wrong)));
}

static void note_level(struct known_bug *bug, uint64_t level, const struct trial *trial)
{
	number_list *levels = trial->state == BUG_ABSENT ? &bug->right_levels : &bug->wrong_levels;

	note_controls(bug, trial);
	numbers_add(levels, level, LEVELS);
	if (trial->state <= bug->state)
		return;
	bug->state = trial->state;
	bug->symptom = trial->symptom;
	free(bug->mismatch);
	bug->mismatch = mismatch_new(&trial->repeats.wrong);
}

static bool probe_family(struct compile_worker *worker, const struct job *job,
			 struct known_bug *bug, uint64_t level)
{
	const struct family *family = family_named(bug->name);
	const uint64_t last = smaller(job->jit_level, top_level(bug->compiler));
	const uint64_t first = job->jit_level == UNKNOWN ? 0 : last;
	struct program probe;
	struct trial trial;

	if (level < first || level > last)
		return true;
	worker->sandbox.ptxas = bug->compiler == COMPILER_PTXAS ? job->probe.ptxas : NULL;
	if (!program_parse(family->probe, &probe, &worker->sandbox.error) ||
	    !try_level(worker, family, &probe, level, &trial))
		return false;

	const struct fuzz_module module = {.worker = worker,
					   .programs = &probe,
					   .count = 1,
					   .level = level,
					   .top_level = top_level(bug->compiler)};

	if (trial.state == BUG_DIFFERENT && trial.repeats.wrong.found &&
	    !follows_level(&module, 0, &trial.follows_build))
		return false;
	pool_lock(worker->pool);
	note_level(bug, level, &trial);
	bug->finished = bug->right_levels.count + bug->wrong_levels.count > last - first;
	pool_unlock(worker->pool);
	return true;
}

static bool run_next_task(struct compile_worker *worker, void *context)
{
	struct tasks *tasks = context;
	const known_bug_list *bugs = &tasks->session->record->known_bugs;

	pool_lock(worker->pool);

	const uint64_t next = tasks->next++;

	pool_unlock(worker->pool);
	return next / LEVELS < bugs->count &&
	       probe_family(worker, tasks->session->job, &bugs->items[next / LEVELS],
			    next % LEVELS);
}

/* A bug in an instruction that the card or the compiler lacks can harm no program there. */
static bool applies(struct session *session, const struct family *family,
		    struct program_target target)
{
	struct program probe;

	if (!program_parse(family->probe, &probe, &session->error))
		return false;

	const unsigned int architecture = program_needs(&probe).architecture;

	if (architecture <= set_needs[target.set].architecture)
		return true;
	if (session->job->tests.count > 0) {
		skip_list *skipped = &session->record->skipped;
		char *reason = text_format("needs a GPU and a compiler for sm_%u", architecture);

		session_skip(session, family->name, reason);
		skipped->items[skipped->count - 1].asked_for = true;
		free(reason);
	}
	return false;
}

static void list_bugs(struct session *session, enum compiler compiler, known_bug_list *bugs)
{
	const text_list *names = &session->job->tests;
	const char *ptxas_version =
		compiler == COMPILER_PTXAS ? session->record->probes->ptxas_version : NULL;
	struct program_target target;

	if (!job_target(session, ptxas_version, &target))
		return;
	for (const struct family *family = family_after(NULL); family;
	     family = family_after(family)) {
		if ((names->count > 0 && !texts_contain(names, family->name)) ||
		    !applies(session, family, target))
			continue;

		struct known_bug *bug = schema_init(&known_bug_schema, LIST_ADD(*bugs));

		bug->name = text_copy(family->name);
		bug->description = text_copy(family->description);
		bug->compiler = compiler;
	}
}

bool probe_known_families(struct session *session)
{
	const struct job *job = session->job;
	known_bug_list *bugs = &session->record->known_bugs;
	struct tasks tasks = {session};

	if (job->probe.ptx.path)
		return true;
	list_bugs(session, COMPILER_JIT, bugs);
	if (job->probe.ptxas)
		list_bugs(session, COMPILER_PTXAS, bugs);
	if (bugs->count == 0)
		return true;
	text_set(&session->progress.activity, "known bugs");
	return pool_run(
		&(struct pool){.session = session, .task = run_next_task, .context = &tasks},
		smaller(bugs->count, MOST_WORKERS));
}
