/* The arithmetic tests' counterpart of the pass engine: which exams to set, and for how long. */
#include <math.h>

#include "base/clock.h"
#include "workload/compute/compute.h"
#include "workload/compute/rig.h"

/* A launch's own cost is lost in the first, and a desktop stays smooth with the second. */
#define LAUNCH_SECONDS 0.02
#define DISPLAY_LAUNCH_SECONDS 0.008
#define BRIEF_LAUNCH_SECONDS 0.001

/* Cards smaller than this get less time, as they do in the memory tests. */
#define FULL_SIZE_BYTES (4 * GIB)

enum { MOST_GROWTH = 16, MOST_LEVELS = 1 << 24, SHALLOW_SHARE = 8, MOST_TRIES = 8 };
enum { MOST_WARMING_LAUNCHES = 16 };

double size_share(const struct session *session)
{
	return fmin((double)session->record->memory.total_bytes / (double)FULL_SIZE_BYTES, 1);
}

double launch_seconds(const struct session *session)
{
	const double full = session->job->drives_display ? DISPLAY_LAUNCH_SECONDS : LAUNCH_SECONDS;

	return (job_is_brief(session->job) ? BRIEF_LAUNCH_SECONDS : full) * size_share(session);
}

static struct exam exam_of(struct pass *pass, const struct calculation *calculation, double levels,
			   uint32_t most_depth, bool known)
{
	const double depth = floor(fmax(fmin(levels, most_depth), 1));
	const double rounds = fmax(round(levels / depth), 1);

	return (struct exam){calculation,
			     twin_work(calculation->twin, &pass->random_state, (uint32_t)rounds,
				       (uint32_t)depth, known),
			     known};
}

struct exam exam_of_levels(struct pass *pass, const struct calculation *calculation, double levels)
{
	return exam_of(pass, calculation, levels, calculation->twin->most_depth, false);
}

/* The multiprocessors that have done one kind of exam. */
struct coverage {
	bool reached[SM_SLOTS];
	uint64_t count;
	uint64_t tries;
};

static bool lacks_some(const struct pass *pass, const struct coverage *coverage)
{
	return coverage->count < smaller(pass->session->record->device.multiprocessors, SM_SLOTS);
}

static bool sit(struct pass *pass, struct exam *exam, struct coverage *coverage,
		struct marks *marks)
{
	const struct exam_room *room = &pass->session->compute->room;

	/* Nothing says where a block runs, but more of them leave less to chance. */
	if (coverage->tries > 0 && lacks_some(pass, coverage))
		exam->blocks = room->most_blocks;
	if (coverage->tries++ >= MOST_TRIES && lacks_some(pass, coverage))
		pass_lose_proof(pass, "not every multiprocessor was reached");
	if (!pass_is_live(pass) || !exam_run(pass->loader, room, *exam, marks))
		return false;
	if (!marks->proven)
		pass_lose_proof(pass, "the answers of an arithmetic kernel did not arrive whole");
	else if (exam->plant && !marks->caught)
		pass_lose_proof(pass, "an arithmetic kernel did not show a planted error");
	for (size_t sm = 0; sm < SM_SLOTS; sm++) {
		coverage->count += marks->sms[sm].blocks > 0 && !coverage->reached[sm];
		coverage->reached[sm] |= marks->sms[sm].blocks > 0;
	}
	return !pass->over;
}

/* Two levels show that the loop over them works, and have each register hold both values. */
static void examine_by_known_answer(struct pass *pass, const struct calculation *calculation,
				    const char *row)
{
	const uint32_t depth = calculation->twin->most_depth ? 2 : 1;
	struct coverage coverage = {0};
	struct marks marks;

	while (lacks_some(pass, &coverage)) {
		struct exam exam = exam_of(pass, calculation, depth, depth, true);

		exam.plant = pass_random(pass) | 1;
		if (!sit(pass, &exam, &coverage, &marks))
			return;
		dose_of(pass->session->compute, calculation)->operations = marks.operations;
		marks.seconds = NAN;
		account_exam(pass, &exam, &marks, row);
	}
}

/* By the wall clock, which no driver scrambles. Tells whether the launch was of about full length.
 */
static bool adjust(struct dose *dose, double wanted_seconds, double seconds)
{
	const double growth = fmin(wanted_seconds / seconds, MOST_GROWTH);

	dose->levels = fmin(fmax(dose->levels * growth, 1), MOST_LEVELS);
	return growth < 2;
}

/*
 * Deep rounds keep a unit busiest, but round a product's last bits away in a large sum. So a test
 * follows each with a shallow one, in which every result is folded.
 */
static void examine_by_agreement(struct pass *pass, const struct calculation *calculation,
				 const char *row, double seconds)
{
	const bool may_be_shallow = calculation->twin->sum && !pass->turn.is_benchmark;
	const double until = clock_now() + seconds;
	struct coverage coverage = {0};
	struct marks marks;
	bool owes_rate = row != NULL;

	while (lacks_some(pass, &coverage) ||
	       ((clock_now() < until || owes_rate) && !pass->saw_fault)) {
		struct dose *dose = dose_of(pass->session->compute, calculation);
		const bool shallow = may_be_shallow && dose->launches++ % 2 == 1;
		struct exam exam =
			shallow ? exam_of(pass, calculation, dose->levels / SHALLOW_SHARE, 1, false)
				: exam_of_levels(pass, calculation, dose->levels);
		const double started = clock_now();

		if (!sit(pass, &exam, &coverage, &marks))
			return;
		if (shallow || exam.blocks > 0 ||
		    !adjust(dose, launch_seconds(pass->session), clock_now() - started))
			marks.seconds = NAN;
		owes_rate &= isnan(marks.seconds) && coverage.tries < MOST_WARMING_LAUNCHES;
		account_exam(pass, &exam, &marks, row);
	}
}

void examine(struct pass *pass, const struct calculation *calculation, const char *row,
	     double seconds)
{
	examine_by_known_answer(pass, calculation, row);
	examine_by_agreement(pass, calculation, row, seconds);
}

void wait_for_clock(struct pass *pass, const struct calculation *calculation, double started)
{
	const struct gpu_record *gpu = pass->session->record;

	while (gpu->arithmetic->core_mhz < LOW_CLOCK_SHARE * gpu->device.core_mhz &&
	       gpu->load_seconds + clock_now() - started < WAKING_SECONDS && pass_is_live(pass) &&
	       !pass->saw_fault)
		examine_by_agreement(pass, calculation, NULL, 0);
}

void compute_run(struct pass *pass)
{
	struct session *session = pass->session;
	const double seconds = (pass->turn.is_benchmark ? 2.5 : 1.5) * launch_seconds(session);
	const double started = clock_now();
	const struct calculation *calculation;

	/* A brief round is over before the clocks have settled, and gives no rate. */
	for (const struct discipline *const *each = pass->turn.test->disciplines; *each; each++)
		for (size_t nth = 0; (calculation = discipline_kernel(session, *each, nth));
		     nth++) {
			examine(pass, calculation,
				nth > 0 || job_is_brief(session->job) ? NULL : (*each)->row,
				seconds);
			wait_for_clock(pass, calculation, started);
		}
	session->record->load_seconds += clock_now() - started;
}
