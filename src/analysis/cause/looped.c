#include "analysis/cause/looped.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "analysis/cause/explain.h"

/* A multiprocessor or a card is blamed only if chance would so rarely spare the others. */
#define MOST_CHANCE 1e-4

enum { MOST_NAMED = 5 };

uint64_t looped_launch_sm(const struct looped_launch *launch, uint64_t multiprocessors)
{
	const double sms = (double)multiprocessors;
	const double chance =
		sms * pow((double)launch->blocks / sms, (double)launch->placed_wrong_runs);
	uint64_t found = UNKNOWN;
	uint64_t count = 0;

	LIST_EACH(const struct bin, bin, launch->wrong_by_sm)
		if (bin->count == launch->placed_wrong_runs) {
			found = bin->index;
			count++;
		}
	return count == 1 && chance < MOST_CHANCE && launch->sms_reached == multiprocessors
		       ? found
		       : UNKNOWN;
}

struct small_grids count_small_grids(const struct gpu_record *gpu)
{
	struct small_grids grids = {0};

	LIST_EACH(const struct looped_launch, launch, gpu->replay_loop->launches)
		if (launch->role == ROLE_KNOWN_ANSWER &&
		    launch->blocks < gpu->device.multiprocessors) {
			grids.count++;
			grids.everywhere += launch->sms_reached == gpu->device.multiprocessors;
		}
	return grids;
}

static void explain_launch(const struct looped_launch *launch, uint64_t sm, text_list *evidence)
{
	char *text = text_format("Launch %" PRIu64 " of %s differed from the program's result in "
				 "%" PRIu64 " of %" PRIu64 " runs",
				 launch->repetition, text_or(launch->kernel, "a kernel"),
				 launch->wrong_runs, launch->runs);

	if (launch->is_steadily_wrong)
		text_append(&text, ", always in the same way");
	if (launch->wrong_address != UNKNOWN)
		text_append(&text, ", as at address 0x%" PRIx64, launch->wrong_address);
	if (sm != UNKNOWN)
		text_append(&text,
			    ". Of %" PRIu64 " runs on chosen multiprocessors, all %" PRIu64
			    " wrong ones had multiprocessor %" PRIu64,
			    launch->placed_runs, launch->placed_wrong_runs, sm);
	texts_add(evidence, "%s.", text);
	free(text);
}

/* A race or a miscompile would show as often on every card of the model. */
static bool repeats_beyond_chance(const struct replay_loop *loop, const struct looped_launch *wrong)
{
	LIST_EACH(const struct looped_launch, same, loop->launches)
		if (same->number == wrong->number)
			return same->role == ROLE_KNOWN_ANSWER && same->wrong_runs == 0 &&
			       pow((double)wrong->runs / (double)(wrong->runs + same->runs),
				   (double)wrong->wrong_runs) < MOST_CHANCE;
	return false;
}

static const struct gpu_record *card_that_repeats(const struct record *record,
						  const struct gpu_record *gpu,
						  const struct looped_launch *launch)
{
	LIST_EACH(const struct gpu_record, other, record->gpus)
		if (other->replay_loop && text_equal(other->name, gpu->name) &&
		    repeats_beyond_chance(other->replay_loop, launch))
			return other;
	return NULL;
}

/* Our own tests found nothing, so the cause is unknown, even where its place is not. */
static void diagnose_launch(const struct record *record, struct gpu_record *gpu,
			    const struct looped_launch *launch, uint64_t sm)
{
	struct diagnosis *diagnosis = gpu->diagnosis = schema_new(&diagnosis_schema);
	const struct gpu_record *other = card_that_repeats(record, gpu, launch);

	diagnosis->cause = CAUSE_UNKNOWN;
	diagnosis->sm = sm;
	texts_add(&diagnosis->evidence, "Our own tests found no error. The capture is from %s.",
		  text_or(gpu->replay_loop->captured_on, "an unknown GPU"));
	if (sm != UNKNOWN)
		texts_add(&diagnosis->advice,
			  "The error follows one multiprocessor, so the card is at fault. If it "
			  "stays at stock clocks, return the card.");
	else if (other)
		texts_add(&diagnosis->advice,
			  "GPU %" PRIu64
			  ", of the same model, repeats this launch exactly, so this "
			  "card is at fault. If the error stays at stock clocks, return the card.",
			  other->index);
	else
		texts_add(&diagnosis->advice,
			  "Run the same on another card of this model, with this driver. If that "
			  "passes, this card is at fault. If not, %s; gpumemstress probe --replay "
			  "looks closer.",
			  launch->is_steadily_wrong
				  ? "the driver's compiler differs, or the capture is incomplete "
				    "or holds an error"
				  : "the kernel has a race, or atomics whose order rarely changes");
	advise_repeat(record, gpu, diagnosis);
}

static void judge_wrong(const struct record *record, struct gpu_record *gpu, note_list *notes)
{
	const uint64_t sms = gpu->device.multiprocessors;
	const uint64_t count = loop_count_wrong(gpu->replay_loop);
	const struct looped_launch *clearest = NULL;
	uint64_t named = 0;

	LIST_EACH(const struct looped_launch, launch, gpu->replay_loop->launches)
		if (looped_launch_is_wrong(launch) &&
		    (!clearest || looped_launch_sm(launch, sms) != UNKNOWN))
			clearest = launch;
	if (!clearest)
		return;
	if (!gpu->diagnosis)
		diagnose_launch(record, gpu, clearest, looped_launch_sm(clearest, sms));
	LIST_EACH(const struct looped_launch, launch, gpu->replay_loop->launches)
		if (looped_launch_is_wrong(launch) && (named++ < MOST_NAMED || launch == clearest))
			explain_launch(launch, looped_launch_sm(launch, sms),
				       &gpu->diagnosis->evidence);

	char *summary = diagnosis_summary(gpu->diagnosis);
	char *others = count > 1 ? text_format(" (%" PRIu64 " launches did so)", count) : NULL;

	notes_add(notes, CODE_WRONG_DATA,
		  "%s differed from the capture in %" PRIu64 " of %" PRIu64 " runs%s: %s",
		  text_or(clearest->kernel, "a kernel"), clearest->wrong_runs, clearest->runs,
		  text_or(others, ""), summary);
	free(others);
	free(summary);
}

static void append_count(char **list, uint64_t count, const char *what)
{
	if (count > 0)
		text_append_item(list, ", ", "%s: %" PRIu64, what, count);
}

static char *what_was_left_out(const struct gpu_record *gpu)
{
	const struct replay_loop *loop = gpu->replay_loop;
	const struct small_grids grids = count_small_grids(gpu);
	char *list = NULL;

	append_count(&list, loop_count_role(loop, ROLE_ORDER_DEPENDENT),
		     "launches left out as order-dependent");
	append_count(&list, loop_count_role(loop, ROLE_NOT_REPLAYED),
		     "launches that could not be replayed");
	append_count(&list, loop->uncaptured_kernels, "kernels that were not captured");
	append_count(&list, grids.count - grids.everywhere,
		     "small grids not known to have reached every multiprocessor");
	return list;
}

void judge_replay_loop(const struct record *record, struct gpu_record *gpu, note_list *notes)
{
	char *left_out = what_was_left_out(gpu);

	judge_wrong(record, gpu, notes);
	if (gpu->complete && loop_count_role(gpu->replay_loop, ROLE_KNOWN_ANSWER) == 0)
		notes_add(notes, CODE_SKIPPED, "no launch of the capture could be used; %s",
			  text_or(left_out, "it has none, or --kernel matches none"));
	else if (left_out)
		notes_join(&gpu->remarks, CODE_PARTIAL, "%s", left_out);
	free(left_out);
}
