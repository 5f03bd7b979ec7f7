/* The wrong words: what caused them, which they were, and where they lie. */
#include <inttypes.h>
#include <stdlib.h>

#include "analysis/cause/explain.h"
#include "base/number.h"
#include "report/sections/sections.h"

static void show_kernel_cause(struct document *document, const struct probe *kernel,
			      enum cause cause)
{
	if (kernel->finding == PROBE_UNDEFINED)
		show_fact(document, "Cause", "cause", "your kernel: it has undefined behaviour");
	else if (kernel->finding == PROBE_MISCOMPILED)
		show_fact(document, "Cause", "cause", "%s: %sthe %s compiled your kernel wrongly",
			  cause_names[cause], kernel->certain ? "" : "probably ",
			  or_unknown(culprit_names[kernel->culprit]));
	else
		show_fact(document, "Cause", "cause",
			  "%s: the cause cannot be proved from the kernel's outputs alone",
			  cause_names[cause]);
}

void show_diagnosis(struct document *document, const struct gpu_record *gpu)
{
	struct diagnosis *diagnosis = gpu->diagnosis;

	if (!diagnosis)
		return;

	/* The last advice also has the command, but wrapped text could not be pasted. */
	text_list advice = diagnosis->advice;
	const struct probe *user_kernel = ran_user_code(gpu) ? gpu->probes->kernels.items : NULL;
	/* The probe has narrowed the cause, so "the cause could not be determined" would be wrong.
	 */
	const bool is_of_kernel =
		user_kernel && user_kernel->finding != PROBE_CARD &&
		(diagnosis->cause == CAUSE_UNKNOWN || user_kernel->finding == PROBE_MISCOMPILED);
	char *summary = is_of_kernel ? NULL : diagnosis_summary(diagnosis);

	advice.count -= diagnosis->repeat && advice.count > 0;
	show_gap(document);
	/* Long evidence must not push the cause off the screen. */
	if (document->terse)
		show_list(document, "evidence", &diagnosis->evidence);
	show_heading(document, 3, "Diagnosis");
	if (is_of_kernel)
		show_kernel_cause(document, user_kernel, diagnosis->cause);
	else
		show_fact(document, "Cause", "cause", "%s: %s", cause_names[diagnosis->cause],
			  summary);
	free(summary);
	if (advice.count > 0)
		show_heading(document, 3, "What to do next");
	show_list(document, "next", &advice);
	if (diagnosis->repeat) {
		show_detail(document, "To repeat it on this GPU alone:");
		show_code(document, "repeat", &(text_list){&diagnosis->repeat, 1});
	}
	if (!document->terse && diagnosis->evidence.count > 0) {
		show_heading(document, 3, "Evidence");
		show_list(document, "evidence", &diagnosis->evidence);
	}
}

/* The lines are flush left and fixed, for comparison with those of the original report. */
void show_repro(struct document *document, const struct gpu_record *gpu)
{
	static const char *const buffers[] = {
		[BUFFER_IN] = "in", [BUFFER_OUT] = "out", [BUFFER_BOTH] = "both"};
	const struct repro *repro = gpu->repro;
	text_list lines = {0};

	if (!repro)
		return;
	show_heading(document, 3, "Copy and compare");
	show_fact(document, "Buffers", "buffers", "in, then out: %" PRIu64 " words each%s",
		  repro->words,
		  repro->fits_in_l2 ? "; they fit in L2, so DRAM is hardly tested (raise --words)"
				    : "");
	if (repro->mismatch) {
		texts_add(&lines, "DEVICE_MISMATCH iter=%" PRIu64 " first_diff=%" PRIu64,
			  repro->iteration, repro->index);
		texts_add(&lines, "in =%016" PRIx64 " out=%016" PRIx64, repro->in, repro->out);
		texts_add(&lines, "xor=%016" PRIx64 " delta=%016" PRIx64, repro->in ^ repro->out,
			  repro->out - repro->in);
	} else {
		texts_add(&lines, "No on-device mismatch in %" PRIu64 " iterations.",
			  repro->iterations);
	}
	if (repro->wrong_buffer != BUFFER_NONE) {
		texts_add(&lines, "Wrong buffer: %s%s", buffers[repro->wrong_buffer],
			  repro->wrong_buffer == BUFFER_BOTH && !repro->mismatch
				  ? ", in the same way"
				  : "");
		show_fact(document, "Right value", NULL, "%016" PRIx64, repro->expected);
	}
	show_gap(document);
	show_code(document, NULL, &lines);
	texts_free(&lines);
}

static void show_words(struct document *document, const struct faults *faults)
{
	const uint64_t shown = smaller(faults->first.count, document->markup->most_faults);
	const struct column columns[] = {{"Offset", COLUMN_CODE, 13},
					 {"Expected", COLUMN_CODE, 18},
					 {"Actual", COLUMN_CODE, 18},
					 {"Wrong"},
					 {"SM", COLUMN_NUMBER, .hidden = document->terse}};
	struct table table = TABLE_OF(columns);

	if (shown == 0)
		return;
	for (uint64_t i = 0; i < shown; i++) {
		const struct fault *fault = &faults->first.items[i];

		table_add(&table, TONE_PLAIN, "0x%" PRIx64 "\t0x%016" PRIx64 "\t0x%016" PRIx64,
			  fault->offset, fault->expected, fault->actual);
		table_add(&table, TONE_BAD, "%s; %s, pass %" PRIu64 "%s",
			  bits_label(fault->expected ^ fault->actual).text, or_unknown(fault->test),
			  fault->pass, fault->space == SPACE_SHARED ? ", shared memory" : "");
		table_add(&table, TONE_PLAIN, "%s", count_label(fault->sm).text);
	}
	show_table(document, &table);
	if (faults->bad_words > shown)
		show_paragraph(document, "and %" PRIu64 " more", faults->bad_words - shown);
	show_detail(document, "Offsets count bytes from the start of the memory under test. "
			      "They are not physical addresses, and name no chip.");
}

static void show_map(struct document *document, const struct gpu_record *gpu)
{
	struct chart chart = {
		.title = "Wrong bits of the recorded words",
		.type = CHART_DOTS,
		.x = {"offset in the memory under test", SCALE_OFFSETS, 0,
		      real_of(gpu->memory.tested_bytes)},
		.y = {"bit", SCALE_INDEXES, -1, WORD_BITS - 0.5},
	};
	const uint64_t count = smaller(gpu->faults.first.count, FAULTS_LISTED);

	for (uint64_t i = 0; i < count; i++) {
		const struct fault *fault = &gpu->faults.first.items[i];

		for (int bit = 0; bit < WORD_BITS && fault->space == SPACE_DEVICE; bit++)
			if ((fault->expected ^ fault->actual) >> bit & 1)
				chart_point(&chart, (struct point){(double)fault->offset, bit, NAN,
								   NAN, .tone = TONE_BAD});
	}
	show_chart(document, &chart);
}

static void show_histogram(struct document *document, const char *title, const char *of,
			   const bin_list *bins, uint64_t bin_count)
{
	struct chart chart = {
		.title = title,
		.type = CHART_COLUMNS,
		.x = {of, SCALE_INDEXES, -0.5, real_of(bin_count) - 0.5},
		.y = AXIS_FROM_ZERO("wrong words", SCALE_COUNTS),
	};

	LIST_EACH(const struct bin, bin, *bins)
		chart_point(&chart, (struct point){real_of(bin->index), real_of(bin->count), NAN,
						   NAN, .tone = TONE_BAD});
	show_chart(document, &chart);
}

void show_wrong_words(struct document *document, const struct gpu_record *gpu)
{
	const struct faults *faults = &gpu->faults;

	if (faults->bad_words == 0)
		return;

	char *count = count_of_faults(gpu);

	show_gap(document);
	show_heading(document, 3, "%s", count);
	free(count);
	show_words(document, faults);
	show_map(document, gpu);
	show_histogram(document, "All wrong words, by bit", "bit of the 64-bit word",
		       &faults->by_bit, WORD_BITS);
	show_histogram(document, "All wrong words, by the multiprocessor that read them",
		       "multiprocessor (SM)", &faults->by_sm, gpu->device.multiprocessors);
}
