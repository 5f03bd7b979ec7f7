#include "workload/fuzz/known.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "generator/notation.h"
#include "workload/fuzz/job_target.h"
#include "workload/fuzz/known_hangs.h"
#include "workload/fuzz/probe_group.h"

/* Each level has one large module. More sandboxes start only for hangs, each of which ends one. */
enum { WORKERS_FOR_VALUES = LEVELS };

struct task {
	const struct probe_group *group;
	uint64_t level;
};

struct known_probes {
	struct session *session;
	struct pool pool;
	known_bug_list bugs; /* the record's, once the caller's own work is done */
	LIST_OF(struct probe_group) groups;
	LIST_OF(struct task) tasks;
	struct known_hangs hangs;
	LIST_OF(struct task) hang_tasks; /* one for each of its trials */
	uint64_t next;
	bool replaces_sandboxes;
};

static bool is_asked_for(const struct job *job, enum compiler compiler, uint64_t level)
{
	const uint64_t last = smaller(job->jit_level, top_level(compiler));

	return job->jit_level == UNKNOWN ? level <= last : level == last;
}

/* At first a worker ends with its sandbox, since the others' sandboxes are started already. */
static bool run_next_task(struct compile_worker *worker, void *context)
{
	struct known_probes *known = context;

	pool_lock(worker->pool);

	const bool is_left = known->next < known->tasks.count;
	const struct task task = is_left ? known->tasks.items[known->next++] : (struct task){0};

	pool_unlock(worker->pool);
	return is_left && group_try(worker, task.group, task.level, known->bugs.items) &&
	       (worker->sandbox.pid > 0 || known->replaces_sandboxes);
}

/* A bug in an instruction that the card or the compiler lacks can harm no program there. */
static bool applies(struct session *session, const struct family *family,
		    const struct program *probe, struct program_target target)
{
	const unsigned int architecture = program_needs(probe).architecture;

	if (architecture <= set_needs[target.set].architecture)
		return true;
	if (session->job->tests.count > 0) {
		char *reason = text_format("needs a GPU and a compiler for sm_%u", architecture);

		session_skip(session, family->name, reason)->asked_for = true;
		free(reason);
	}
	return false;
}

/* A probe keeps the target and version of PTX with which it was seen to go wrong. */
static struct probe_group *group_for(struct known_probes *known, const struct program *probe,
				     enum compiler compiler, bool breaks_compiler)
{
	const struct ptx_needs needs = program_needs(probe);

	LIST_EACH(struct probe_group, group, known->groups) {
		const struct ptx_needs shared = program_needs(group->probes.items);

		if (!breaks_compiler && !group->breaks_compiler && group->compiler == compiler &&
		    shared.architecture == needs.architecture && shared.version == needs.version)
			return group;
	}

	struct probe_group *group = LIST_ADD(known->groups);

	*group = (struct probe_group){.compiler = compiler, .breaks_compiler = breaks_compiler};
	return group;
}

static void add_bug(struct known_probes *known, const struct family *family,
		    const struct program *probe, enum compiler compiler)
{
	struct probe_group *group =
		group_for(known, probe, compiler, family_breaks_compiler(family));

	*LIST_ADD(group->probes) = *probe;
	*LIST_ADD(group->members) = (struct member){family, known->bugs.count};

	struct known_bug *bug = schema_init(&known_bug_schema, LIST_ADD(known->bugs));

	bug->name = text_copy(family->name);
	bug->description = text_copy(family->description);
	bug->compiler = compiler;
}

static void list_bugs(struct known_probes *known, enum compiler compiler, const char *ptxas_version)
{
	struct session *session = known->session;
	const text_list *names = &session->job->tests;
	struct program_target target;
	struct program probe;

	if (!job_target(session, ptxas_version, &target))
		return;
	for (const struct family *family = family_after(NULL); family;
	     family = family_after(family))
		if ((names->count == 0 || texts_contain(names, family->name)) &&
		    program_parse(family->probe, &probe, &session->error) &&
		    applies(session, family, &probe, target))
			add_bug(known, family, &probe, compiler);
}

static void add_task(struct known_probes *known, struct task task, bool may_hang)
{
	if (!may_hang || task.group->compiler != COMPILER_JIT) {
		*LIST_ADD(known->tasks) = task;
		return;
	}
	*LIST_ADD(known->hang_tasks) = task;
	*LIST_ADD(known->hangs.trials) = (struct hang_trial){task.group->probes.items, task.level};
}

/* Returns how many it added for the sandboxes with a context. */
static uint64_t list_tasks(struct known_probes *known, bool those_that_hang)
{
	const uint64_t before = known->tasks.count;

	LIST_EACH(const struct probe_group, group, known->groups)
		for (uint64_t level = 0; level < LEVELS; level++)
			if (is_asked_for(known->session->job, group->compiler, level) &&
			    (group->breaks_compiler && level > 0) == those_that_hang)
				add_task(known, (struct task){group, level}, those_that_hang);
	return known->tasks.count - before;
}

static struct pool new_pool(struct known_probes *known)
{
	return (struct pool){.session = known->session, .task = run_next_task, .context = known};
}

struct known_probes *known_probes_start(struct session *session)
{
	const struct job *job = session->job;
	struct known_probes *known = allocate(1, sizeof(*known));

	known->session = session;
	known->pool = new_pool(known);
	if (job->probe.ptx.path || !session_continues(session))
		return known;
	list_bugs(known, COMPILER_JIT, NULL);
	if (job->probe.ptxas)
		list_bugs(known, COMPILER_PTXAS, session->record->probes->ptxas_version);
	(void)list_tasks(known, false);

	const uint64_t hangs = list_tasks(known, true);

	known_hangs_start(&known->hangs, session);
	/* A failure stays in the session, and ends the job. */
	if (known->bugs.count > 0)
		(void)pool_start(&known->pool,
				 larger(hangs, smaller(known->bugs.count, WORKERS_FOR_VALUES)));
	return known;
}

/* A probe that has compiled must still be run, which takes a sandbox with a context. */
static void take_hang_trials(struct known_probes *known)
{
	for (uint64_t i = 0; i < known->hang_tasks.count; i++) {
		const struct hang_trial *tried = &known->hangs.trials.items[i];
		const struct task *task = &known->hang_tasks.items[i];

		if (tried->broke_compiler) {
			group_broke_compiler(&known->pool, task->group, task->level, tried->symptom,
					     known->bugs.items);
			continue;
		}
		pool_lock(&known->pool);
		*LIST_ADD(known->tasks) = *task;
		pool_unlock(&known->pool);
	}
}

/* What is left needs a new sandbox after a hang, or had to wait for the session's context. */
static bool finish_tasks(struct known_probes *known)
{
	struct pool rest = new_pool(known);

	text_set(&known->session->progress.activity, "known bugs");
	if (!pool_compilers_work(known->session) || !known_hangs_finish(&known->hangs))
		return false;
	take_hang_trials(known);
	/* From here on the record is reported only under the pool's lock. */
	known->session->record->known_bugs = known->bugs;
	if (!pool_finish(&known->pool))
		return false;
	known->replaces_sandboxes = true;
	return known->next >= known->tasks.count ||
	       pool_run(&rest, smaller(known->tasks.count - known->next, WORKERS_FOR_VALUES));
}

bool known_probes_end(struct known_probes *known, bool finishes)
{
	const bool ok = finishes && (known->bugs.count == 0 || finish_tasks(known));

	pool_abandon(&known->pool);
	known_hangs_free(&known->hangs);
	if (!known->session->record->known_bugs.items) {
		LIST_EACH(struct known_bug, bug, known->bugs)
			schema_clear(&known_bug_schema, bug);
		free(known->bugs.items);
	}
	LIST_EACH(struct probe_group, group, known->groups) {
		free(group->probes.items);
		free(group->members.items);
	}
	free(known->groups.items);
	free(known->tasks.items);
	free(known->hang_tasks.items);
	free(known);
	return ok;
}
