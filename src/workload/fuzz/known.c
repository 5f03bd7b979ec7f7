#include "workload/fuzz/known.h"

#include <stdlib.h>

#include "generator/family.h"
#include "generator/notation.h"
#include "workload/fuzz/repeat.h"

/* A process costs more to start than most of the work; these few wait out a hang's levels together.
 */
enum { MOST_WORKERS = 4 };

enum { LEVELS = DEFAULT_JIT_LEVEL + 1 };

struct tasks {
	struct session *session;
	uint64_t next; /* counts through the levels of each of the record's known bugs */
};

/* What one level made of a probe. */
struct showing {
	enum bug_state state;
	enum symptom_kind symptom;
	struct repeats repeats;
	bool follows_build;
};

static void show_by_value(const struct family *family, const struct program *probe,
			  const struct repeats *repeats, struct showing *showing)
{
	const bool is_its_own =
		repeats->wrong.found && family_explains(family, probe, &repeats->wrong);

	showing->repeats = *repeats;
	if (!repeats->wrong.found)
		showing->state = BUG_ABSENT;
	else if (repeats->is_widespread && is_its_own)
		showing->state = BUG_PRESENT;
	else
		showing->state = repeats->is_steady ? BUG_DIFFERENT : BUG_UNSTEADY;
}

static bool try_level(struct compile_worker *worker, const struct family *family,
		      const struct program *probe, uint64_t level, struct showing *showing)
{
	const bool may_break = family_breaks_compiler(family);
	struct sandbox *sandbox = &worker->sandbox;
	struct repeats repeats;

	*showing = (struct showing){0};
	if (programs_compile(worker, probe, 1, level, may_break ? 0 : COMPILE_NO_LIMIT)) {
		if (!repeat_everywhere(worker, probe, 0, &repeats))
			return false;
		show_by_value(family, probe, &repeats, showing);
		return true;
	}
	if (!sandbox->has_failed)
		return false;
	showing->symptom = sandbox->failure;
	showing->state =
		may_break && sandbox->failure != SYMPTOM_REFUSAL ? BUG_PRESENT : BUG_DIFFERENT;
	sandbox->error = (struct error){0};
	return true;
}

static bool is_same_value(const struct fuzz_mismatch *mismatch, const struct wrong_value *wrong)
{
	return mismatch && mismatch->output == wrong->output && mismatch->thread == wrong->thread &&
	       mismatch->actual == wrong->actual;
}

static void note_controls(struct known_bug *bug, const struct showing *showing)
{
	const bool is_first = bug->state == BUG_NOT_RUN;

	bug->controls.follows_build |= showing->follows_build;
	bug->controls.uniform =
		showing->repeats.is_uniform &&
		(is_first ||
		 (bug->controls.uniform && is_same_value(bug->mismatch, &showing->repeats.wrong)));
}

static void note_level(struct known_bug *bug, uint64_t level, const struct showing *showing)
{
	number_list *levels =
		showing->state == BUG_ABSENT ? &bug->right_levels : &bug->wrong_levels;

	note_controls(bug, showing);
	numbers_add(levels, level, LEVELS);
	if (showing->state <= bug->state)
		return;
	bug->state = showing->state;
	bug->symptom = showing->symptom;
	free(bug->mismatch);
	bug->mismatch = mismatch_new(&showing->repeats.wrong);
}

static bool probe_family(struct compile_worker *worker, const struct job *job,
			 struct known_bug *bug, uint64_t level)
{
	const struct family *family = family_named(bug->name);
	const uint64_t last = smaller(job->jit_level, top_level(bug->compiler));
	const uint64_t first = job->jit_level == UNKNOWN ? 0 : last;
	struct program probe;
	struct showing showing;

	if (level < first || level > last)
		return true;
	worker->sandbox.ptxas = bug->compiler == COMPILER_PTXAS ? job->probe.ptxas : NULL;
	if (!program_parse(family->probe, &probe, &worker->sandbox.error) ||
	    !try_level(worker, family, &probe, level, &showing))
		return false;

	const struct wrong_entry wrong = {.programs = &probe,
					  .count = 1,
					  .level = level,
					  .other_level = level > 0 ? 0 : top_level(bug->compiler)};

	if (showing.state == BUG_DIFFERENT && showing.repeats.wrong.found &&
	    !follows_level(worker, &wrong, &showing.follows_build))
		return false;
	pool_lock(worker->pool);
	note_level(bug, level, &showing);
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

static void list_bugs(const struct job *job, enum compiler compiler, known_bug_list *bugs)
{
	for (const struct family *family = family_after(NULL); family;
	     family = family_after(family)) {
		if (job->tests.count > 0 && !texts_contain(&job->tests, family->name))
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
	list_bugs(job, COMPILER_JIT, bugs);
	if (job->probe.ptxas)
		list_bugs(job, COMPILER_PTXAS, bugs);
	if (bugs->count == 0)
		return true;
	text_set(&session->progress.activity, "known bugs");
	return pool_run(&(struct pool){session, run_next_task, &tasks},
			smaller(bugs->count, MOST_WORKERS));
}
