#include "cli/live_lines.h"

#include <inttypes.h>
#include <math.h>

#include "base/units.h"

#define COLUMNS "%3s %5s %10s %6s %6s %5s %5s %12s  %s"

static const char *activity_of(const struct live_gpu *gpu)
{
	if (!gpu->at_work)
		return "ended";
	return gpu->progress->diagnosing ? "diagnosing"
					 : text_or(gpu->progress->activity, "starting");
}

static struct label whole_label(double value, const char *unit)
{
	return real_label(value, 0, unit);
}

static struct label rate_of(const struct live_gpu *gpu, const char *unit)
{
	return real_label(gpu->progress->gbps, gpu->progress->gbps < 100, unit);
}

/* A dead channel gives billions, which must not push the other columns off the screen. */
static struct label errors_label(uint64_t count)
{
	struct label label = count_label(count);

	if (count > 999999)
		text_fit(label.text, sizeof(label.text), "%.0e", (double)count);
	return label;
}

static void add_row(text_list *lines, const struct live_gpu *gpu)
{
	const struct reading *reading = gpu->reading;
	struct label clocks;

	text_fit(clocks.text, sizeof(clocks.text), "%s/%s", whole_label(reading->core_mhz, "").text,
		 whole_label(reading->memory_mhz, "").text);
	texts_add(lines, COLUMNS, count_label(gpu->record->index).text, rate_of(gpu, "").text,
		  size_label(gpu->progress->bytes_verified).text,
		  errors_label(gpu->record->faults.bad_words).text,
		  whole_label(reading->core_celsius, "").text,
		  whole_label(reading->memory_celsius, "").text,
		  whole_label(reading->watts, "").text, clocks.text, activity_of(gpu));
}

static void append_fuzz_progress(char **line, const struct fuzz *fuzz)
{
	text_append(line,
		    "%" PRIu64 " programs, %s, %" PRIu64 " wrong; families: %" PRIu64
		    " known, %" PRIu64 " new",
		    fuzz->programs, whole_label((double)fuzz->programs / fuzz->seconds, "/s").text,
		    fuzz->wrong, fuzz->findings.count - fuzz_count_new(fuzz), fuzz_count_new(fuzz));
}

static void add_fuzz_row(text_list *lines, const struct live_gpu *gpu)
{
	char *line = text_format("GPU %s: ", count_label(gpu->record->index).text);

	if (gpu->record->fuzz)
		append_fuzz_progress(&line, gpu->record->fuzz);
	else
		text_append(&line, "%s", activity_of(gpu));
	*LIST_ADD(*lines) = line;
}

void live_table(const struct record *record, const struct live_gpu *gpus, text_list *lines)
{
	const struct live_gpu *end = gpus + record->gpus.count;
	double left = NAN;
	bool simulated = false;
	bool is_fuzzing = false;

	for (const struct live_gpu *gpu = gpus; gpu < end; gpu++) {
		left = gpu->at_work ? fmax(left, gpu->progress->seconds_left) : left;
		simulated |= gpu->record->simulated;
		is_fuzzing |= gpu->record->fuzz != NULL;
	}
	texts_add(lines, "%s%s: %s gone%s%s%s", text_or(record->command, ""),
		  simulated ? " (SIMULATED)" : "", time_label(record->seconds).text,
		  isnan(left) ? "" : ", ", isnan(left) ? "" : time_label(left).text,
		  isnan(left) ? "" : " left");
	if (!is_fuzzing)
		texts_add(lines, COLUMNS, "GPU", "GB/s", "verified", "errors", "core C", "mem C",
			  "watts", "core/mem MHz", "test");
	for (const struct live_gpu *gpu = gpus; gpu < end; gpu++)
		(is_fuzzing ? add_fuzz_row : add_row)(lines, gpu);
}

char *live_sentence(const struct live_gpu *gpu)
{
	const struct reading *reading = gpu->reading;
	const uint64_t errors = gpu->record->faults.bad_words;
	char *line = text_format("GPU %" PRIu64 "%s ", gpu->record->index,
				 gpu->record->simulated ? " (SIMULATED)" : "");

	if (!isnan(gpu->progress->seconds_left))
		text_append(&line, "%s left, ", time_label(gpu->progress->seconds_left).text);
	if (gpu->record->fuzz) {
		append_fuzz_progress(&line, gpu->record->fuzz);
		return line;
	}
	text_append(&line, "%s, %s ok, %" PRIu64 " error%s, core %s at %s, memory %s at %s, %s, %s",
		    rate_of(gpu, " GB/s").text, size_label(gpu->progress->bytes_verified).text,
		    errors, plural(errors), whole_label(reading->core_celsius, " C").text,
		    whole_label(reading->core_mhz, " MHz").text,
		    whole_label(reading->memory_celsius, " C").text,
		    whole_label(reading->memory_mhz, " MHz").text,
		    whole_label(reading->watts, " W").text, activity_of(gpu));
	return line;
}
