#include "cli/live.h"

#include <inttypes.h>
#include <math.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "analysis/cause/blame.h"
#include "analysis/cause/explain.h"
#include "base/units.h"
#include "cli/checkpoint.h"
#include "cli/deliver.h"
#include "cli/live_lines.h"
#include "run/supervisor.h"

#define REDRAW_SECONDS 0.25
#define LOG_SECONDS 60.0
#define FIRST_LOG_SECONDS 10.0

/* The faults printed for each GPU. The live table counts the rest. */
enum { FAULTS_LOGGED = 10, FAULTS_SHOWN = 2 };

/* If standard error is gone, the run continues without showing progress. */
#define SHOW(...) ((void)fprintf(stderr, __VA_ARGS__))

/* What has been printed about one GPU. */
struct printed {
	uint64_t faults;
	uint64_t problems;
	enum cause cause;
	bool has_cause;
	bool has_wrong_launch;
};

struct live {
	const struct settings *settings;
	const struct outer_run *outer;
	bool on_terminal;
	uint64_t lines_drawn;
	double drawn_at; /* seconds into the run */
	struct checkpoint_state saving;
	bool saving_failed;
	LIST_OF(struct printed) printed;
	text_list families; /* of the miscompiles that have been printed */
	text_list links_printed;
};

/* A full pipe, or a terminal held by Ctrl-S, must not hold up the run's deadlines. */
static bool can_show(void)
{
	struct pollfd output = {STDERR_FILENO, POLLOUT};

	return poll(&output, 1, 0) > 0 && output.revents & POLLOUT;
}

static void erase(struct live *live)
{
	if (live->lines_drawn > 0 && can_show())
		SHOW("\033[%" PRIu64 "A\r\033[J", live->lines_drawn);
	live->lines_drawn = 0;
}

/* Prints a line that stays, in place of the live table. */
#define PRINT_EVENT(live, ...) (erase(live), print_error(__VA_ARGS__))

static bool is_time_to_draw(const struct live *live, double seconds)
{
	if (live->on_terminal)
		return (live->outer && live->drawn_at == 0) ||
		       ((live->outer || seconds >= QUIET_SECONDS) &&
			seconds - live->drawn_at >= REDRAW_SECONDS);
	/* In a log, ever more rarely: a week gives about two hundred lines for each GPU. */
	return seconds - live->drawn_at >=
	       (live->drawn_at == 0 ? FIRST_LOG_SECONDS
				    : fmin(fmax(LOG_SECONDS, live->drawn_at / 4), 3600));
}

/* Lines that wrapped or scrolled away could not be erased by counting. */
static void draw_lines(struct live *live, const text_list *lines)
{
	struct winsize size;

	if (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) != 0 || size.ws_col < 2 || size.ws_row < 2)
		size = (struct winsize){.ws_row = 100, .ws_col = 200};
	for (uint64_t i = 0; i < lines->count && live->lines_drawn + 1 < size.ws_row; i++) {
		char *line = text_printable(lines->items[i]);

		SHOW("%.*s\n", size.ws_col - 1, line);
		live->lines_drawn++;
		free(line);
	}
}

static void draw(struct live *live, const struct record *record, const struct live_gpu *gpus)
{
	text_list lines = {0};

	erase(live);
	if (live->on_terminal && live->outer)
		draw_lines(live, &live->outer->lines);
	if (live->on_terminal && record->gpus.count > 0) {
		live_table(record, gpus, &lines);
		draw_lines(live, &lines);
	}
	for (uint64_t i = 0; i < record->gpus.count && !live->on_terminal; i++) {
		char *line = live_sentence(&gpus[i]);

		if (gpus[i].at_work)
			print_error("after %s: %s", time_label(record->seconds).text, line);
		free(line);
	}
	texts_free(&lines);
	live->drawn_at = record->seconds;
}

static void print_new_families(struct live *live, const struct gpu_record *gpu)
{
	LIST_EACH(const struct fuzz_finding, finding, gpu->fuzz->findings) {
		if (finding->known || texts_contain(&live->families, finding->family) ||
		    live->families.count >= FAULTS_LOGGED)
			continue;
		PRINT_EVENT(live, "GPU %" PRIu64 ": possible new miscompile: %s", gpu->index,
			    finding->description);
		texts_add(&live->families, "%s", finding->family);
	}
}

static void print_gpu_events(struct live *live, const struct record *record,
			     const struct live_gpu *now, struct printed *printed)
{
	const struct gpu_record *gpu = now->record;
	const enum cause cause = blame_of(gpu, record->injected).cause;
	const uint64_t most = live->on_terminal ? FAULTS_SHOWN : FAULTS_LOGGED;

	for (; printed->faults < smaller(gpu->faults.first.count, most); printed->faults++) {
		const struct fault *fault = &gpu->faults.first.items[printed->faults];

		PRINT_EVENT(live,
			    "GPU %" PRIu64 ": wrong word at 0x%" PRIx64
			    " in %s: expected 0x%016" PRIx64 ", found 0x%016" PRIx64 " (%s)",
			    gpu->index, fault->offset, fault->test, fault->expected, fault->actual,
			    bits_label(fault->expected ^ fault->actual).text);
	}
	if (loop_count_wrong(gpu->replay_loop) > 0 && !printed->has_wrong_launch) {
		PRINT_EVENT(live, "GPU %" PRIu64 ": a launch differed from the capture",
			    gpu->index);
		printed->has_wrong_launch = true;
	}
	if ((gpu->inquiries.count > 0 || has_wrong_answers(gpu)) && !now->progress->diagnosing &&
	    (!printed->has_cause || cause != printed->cause)) {
		PRINT_EVENT(live, "GPU %" PRIu64 ": cause %s: %s", gpu->index, cause_names[cause],
			    cause_meaning(cause));
		printed->has_cause = true;
		printed->cause = cause;
	}
	if (gpu->fuzz)
		print_new_families(live, gpu);
	/* With one GPU, a problem is followed at once by the report. */
	for (; printed->problems < gpu->problems.count && record->gpus.count > 1;
	     printed->problems++)
		PRINT_EVENT(live, "GPU %" PRIu64 ": %s", gpu->index,
			    gpu->problems.items[printed->problems].reason);
}

static void print_bad_links(struct live *live, const struct record *record)
{
	LIST_EACH(const struct peer_link, link, record->links) {
		if (!link->inquiry)
			continue;

		char *line =
			text_format("wrong data from GPU %" PRIu64 " to GPU %" PRIu64 ", by %s",
				    link->from, link->to, text_or(method_names[link->name], "?"));

		if (!texts_contain(&live->links_printed, line) && can_show()) {
			PRINT_EVENT(live, "%s", line);
			texts_add(&live->links_printed, "%s", line);
		}
		free(line);
	}
}

static void save_if_due(struct live *live, const struct record *record, const struct live_gpu *gpus)
{
	const struct outer_run *outer = live->outer;
	const struct settings *settings = outer ? outer->settings : live->settings;
	struct error error = {0};

	if (settings->outputs.count == 0 || !checkpoint_is_due(&live->saving, record, gpus))
		return;

	const bool saved = checkpoint(outer ? outer->record : record, settings, &error);

	if (!saved && !live->saving_failed && can_show())
		PRINT_EVENT(live, "%s; the run goes on", error.reason);
	live->saving_failed = !saved;
}

static void update(void *context, const struct record *record, const struct live_gpu *gpus)
{
	struct live *live = context;
	const bool is_long =
		record->seconds >= QUIET_SECONDS || live->settings->job.workload == WORKLOAD_STRESS;

	save_if_due(live, record, gpus);
	while (live->printed.count < record->gpus.count)
		(void)LIST_ADD(live->printed);
	for (uint64_t i = 0; is_long && i < record->gpus.count && can_show(); i++)
		print_gpu_events(live, record, &gpus[i], &live->printed.items[i]);
	if (is_long)
		print_bad_links(live, record);
	if (is_time_to_draw(live, record->seconds) && can_show())
		draw(live, record, gpus);
}

bool live_has_terminal(void)
{
	return isatty(STDERR_FILENO) && !text_equal(getenv("TERM"), "dumb");
}

void supervise_live(const struct settings *settings, const struct supervision *supervision,
		    const struct outer_run *outer, struct record *record)
{
	struct live live = {
		.settings = settings, .outer = outer, .on_terminal = live_has_terminal()};

	supervise(&settings->job, supervision, &(struct observer){update, &live}, record);
	erase(&live);
	free(live.printed.items);
	texts_free(&live.families);
	texts_free(&live.links_printed);
}
