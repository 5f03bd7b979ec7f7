/* Steps within the GPU's memory. */
#include "workload/engine/steps.h"

#include <math.h>

#include "base/clock.h"
#include "kernel/catalog.h"
#include "kernel/word.h"
#include "workload/engine/plant.h"

enum { HOST_SAMPLES = 16 };

void pass_fill(struct pass *pass, struct region *region, struct pattern pattern)
{
	pass_step(pass, &(struct step){
				.name = "fill",
				.counted = "written",
				.sweep = {&kernel_fill, .next = pattern},
				.writes = region,
				.leaves = pattern,
				.bytes_pending = region->bytes,
			});
}

static bool check_samples(struct pass *pass, const struct region *region, struct outcome *outcome)
{
	const uint64_t words = region->bytes / WORD_BYTES;
	uint64_t *samples = pass->loader->readback.words;
	uint64_t indexes[HOST_SAMPLES] = {0, words - 1};
	uint64_t state = region->holds.key ^ pass->random_state;

	for (size_t i = 0; i < HOST_SAMPLES; i++) {
		indexes[i] = region->offset / WORD_BYTES +
			     (i < 2 ? indexes[i] : random_next(&state) % words);
		if (!arena_download(&pass->session->arena, samples + i, indexes[i] * WORD_BYTES,
				    WORD_BYTES))
			return false;
	}
	if (!gpu_wait(&pass->session->gpu))
		return false;
	for (size_t i = 0; i < HOST_SAMPLES; i++) {
		const uint64_t expected = pattern_word(&region->holds, indexes[i]);

		if (samples[i] != expected)
			outcome_add(outcome, (struct bad_word){indexes[i] * WORD_BYTES, expected,
							       samples[i], UNKNOWN});
	}
	return true;
}

static bool verify_and_sample(struct pass *pass, const struct step *step, struct outcome *outcome)
{
	const struct region *region = step->checks;
	const struct sweep sweep =
		sweep_over(&kernel_verify, region->offset, region->bytes, region->holds);

	if (!sweep_run(pass->loader, &pass->session->arena, &sweep, outcome))
		return false;
	return !outcome->proven || outcome->bad_words > 0 || pass->planted_flip ||
	       pass->params.avoids_link || check_samples(pass, region, outcome);
}

void pass_verify(struct pass *pass, struct region *region)
{
	pass_step(pass, &(struct step){
				.name = "verify",
				.counted = "read",
				.flags = RESULT_HEADLINE,
				.checks = region,
				.bytes_checked = region->bytes,
				.run = verify_and_sample,
			});
}

static void rewrite(struct pass *pass, struct region *region, struct sweep sweep)
{
	pass_step(pass, &(struct step){
				.name = sweep.kernel->entry,
				.counted = "read + written",
				.sweep = sweep,
				.checks = region,
				.writes = region,
				.leaves = sweep.next,
				.bytes_checked = region->bytes,
				.bytes_pending = region->bytes,
			});
}

void pass_rewrite(struct pass *pass, struct region *region, struct pattern next)
{
	rewrite(pass, region, (struct sweep){&kernel_rewrite, .next = next});
}

void pass_rewrite_downwards(struct pass *pass, struct region *region, struct pattern next)
{
	rewrite(pass, region, (struct sweep){&kernel_rewrite, .next = next, .downwards = true});
}

void pass_rewrite_with(struct pass *pass, struct region *region, struct pattern next,
		       const struct kernel *kernel)
{
	rewrite(pass, region, (struct sweep){kernel, .next = next, .shape = {pass_random(pass)}});
}

static struct pattern as_copied(const struct region *from, const struct region *to)
{
	return pattern_moved(from->holds, from->offset / WORD_BYTES, to->offset / WORD_BYTES);
}

void pass_copy_with(struct pass *pass, struct region *from, struct region *to, uint64_t flip,
		    const struct kernel *kernel)
{
	pass_step(pass, &(struct step){
				.name = "copy",
				.counted = "read + written",
				.sweep = {kernel, .flip = flip},
				.checks = from,
				.writes = to,
				.leaves = pattern_flipped(as_copied(from, to), flip),
				.bytes_checked = from->bytes,
				.bytes_pending = from->bytes,
			});
}

void pass_copy(struct pass *pass, struct region *from, struct region *to, uint64_t flip)
{
	pass_copy_with(pass, from, to, flip, &kernel_copy);
}

static bool copy_by_engine(struct pass *pass, const struct step *step, struct outcome *outcome)
{
	struct batch batch;

	return batch_begin(&batch, pass->loader, NULL) &&
	       arena_copy(&pass->session->arena, step->writes->offset, step->sweep.source,
			  step->writes->bytes) &&
	       batch_end(&batch, outcome);
}

void pass_engine_copy(struct pass *pass, const struct region *from, struct region *to)
{
	pass_step(pass, &(struct step){
				.name = "memcpy",
				.counted = "read + written",
				.sweep = {.source = from->offset},
				.writes = to,
				.leaves = as_copied(from, to),
				.moved_by = MOVED_BY_ENGINE,
				.bytes_pending = 2 * to->bytes,
				.run = copy_by_engine,
			});
}

void pass_repair_copy(struct pass *pass, const struct region *from, struct region *to)
{
	const struct sweep fill = sweep_over(&kernel_fill, to->offset, to->bytes, to->holds);

	if (from->was_wrong && pass_is_live(pass) && pass_run_uncounted(pass, &fill))
		to->moved_by = MOVED_BY_KERNEL;
}

static bool set_by_driver(struct pass *pass, const struct step *step, struct outcome *outcome)
{
	struct batch batch;

	return batch_begin(&batch, pass->loader, NULL) &&
	       range_set(&pass->session->arena, step->writes->offset, step->writes->bytes,
			 (uint32_t)step->leaves.key) &&
	       batch_end(&batch, outcome);
}

void pass_driver_fill(struct pass *pass, struct region *region, uint32_t value)
{
	pass_step(pass, &(struct step){
				.name = "fill",
				.counted = "written",
				.writes = region,
				.leaves = pattern_constant(word_of_halves(value)),
				.moved_by = MOVED_BY_ENGINE,
				.bytes_pending = region->bytes,
				.run = set_by_driver,
			});
}

void pass_evict_end(struct pass *pass, const struct region *region, bool to_go_downwards)
{
	const uint64_t enough = eviction_size(pass->session);
	const uint64_t bytes = smaller(enough, round_down(region->bytes / 2, WORD_BYTES));
	const uint64_t start = region->offset + (to_go_downwards ? 0 : region->bytes - bytes);

	if (pass_is_live(pass))
		(void)pass_run_uncounted(pass, &(struct sweep){&kernel_touch, start, start, bytes});
}

void pass_cover_rest(struct pass *pass, uint64_t start)
{
	struct region rest = pass_part(pass, start, pass->params.bytes - start);

	if (rest.bytes == 0)
		return;
	pass_fill(pass, &rest, pass_random_pattern(pass));
	pass_rewrite(pass, &rest, pattern_inverse(rest.holds));
	pass_verify(pass, &rest);
}

uint64_t l2_window_bytes(const struct session *session, uint64_t limit)
{
	const uint64_t quarter = round_down(session->record->device.l2_bytes / 4, 128);

	return smaller(larger(quarter, SMALLEST_MEMORY), limit);
}

bool randomise_l2(struct session *session, uint64_t random)
{
	const uint64_t l2_bytes = larger(session->record->device.l2_bytes, SMALLEST_MEMORY);
	const uint64_t bytes = smaller(l2_bytes + random % l2_bytes, session->arena.bytes);

	return range_touch(&session->loader, &session->arena, 0, round_down(bytes, WORD_BYTES));
}

void pass_idle(struct pass *pass, double seconds)
{
	const double left =
		pass->params.deadline > 0 ? pass->params.deadline - clock_now() : INFINITY;

	if (pass_is_live(pass) && !pass->skips_waits)
		pass->over = !session_idle(pass->session, fmin(seconds, left));
}

void pass_rest(struct pass *pass, double seconds)
{
	struct session *session = pass->session;
	const double until = clock_now() + seconds;

	if (session->while_waiting && !pass->is_experiment && !pass->saw_fault &&
	    pass_is_live(pass)) {
		session->memory_rests = true;
		session->while_waiting(session, until);
		session->memory_rests = false;
		text_set(&session->progress.activity, pass->params.test->name);
	}
	pass_idle(pass, fmax(until - clock_now(), 0));
}

void pass_prove_rewriter(struct pass *pass, const struct kernel *kernel)
{
	struct region small = pass_part(pass, 0, smaller(pass->params.bytes, 32 * KIB));
	const bool was_silent = pass->params.is_silent;

	pass->params.is_silent = true;
	pass_fill(pass, &small, pass_random_pattern(pass));
	pass_plant(pass, &small);
	pass_rewrite_with(pass, &small, pass_random_pattern(pass), kernel);
	pass_verify(pass, &small);
	pass->params.is_silent = was_silent;
}
