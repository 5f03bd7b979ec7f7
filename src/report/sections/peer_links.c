/* The links between GPUs: a matrix for each way of moving data, and all GPUs at once. */
#include <math.h>
#include <stdlib.h>

#include "analysis/health/peer_rates.h"
#include "report/sections/matrix.h"

static const char *const titles[METHOD_COUNT] = {
	[METHOD_WRITE_ENGINE] = "GB/s, written by the sender's copy engine",
	[METHOD_READ_ENGINE] = "GB/s, read by the receiver's copy engine",
	[METHOD_WRITE_KERNEL] = "GB/s, written by the sender's kernel",
	[METHOD_READ_KERNEL] = "GB/s, read by the receiver's kernel",
	[METHOD_ATOMICS] = "GB/s of words changed by the sender's atomics",
	[METHOD_LATENCY] = "ns for each load by the receiver",
	[METHOD_DUPLEX_ENGINE] = "GB/s each way, both ways at once",
	[METHOD_DUPLEX_KERNEL] = "GB/s each way, both ways at once",
	[METHOD_ALL_TO_ONE] = "GB/s of each sender",
	[METHOD_ONE_TO_ALL] = "GB/s of each receiver",
	[METHOD_ALL_TO_ALL] = "GB/s of each pair",
};

/* A summary of all links that were tested by one transfer method. */
struct overview {
	enum method method;
	uint64_t count;
	double best;
	double lowest_share; /* of their peaks, in percent */
	double highest_share;
	bool is_benchmark;
	bool any_staged;
	bool any_slow;
	bool any_wrong;
};

/* Higher is better. */
static double speed_of(const struct peer_link *link)
{
	return link->name == METHOD_LATENCY ? 1 / link->latency_ns.median : link->gbps.median;
}

static struct overview overview_of(const link_list *links, enum method method)
{
	struct overview overview = {
		.method = method, .best = NAN, .lowest_share = NAN, .highest_share = NAN};

	LIST_EACH(const struct peer_link, link, *links) {
		const double share = 100 * link->gbps.median / link->peak_gbps;

		if (link->name != method)
			continue;
		overview.count++;
		overview.best = fmax(overview.best, speed_of(link));
		overview.lowest_share = fmin(overview.lowest_share, share);
		overview.highest_share = fmax(overview.highest_share, share);
		overview.is_benchmark |= link->benchmark;
		overview.any_staged |= !link->direct;
		overview.any_slow |= link->slow;
		overview.any_wrong |= link->bad_words > 0;
	}
	return overview;
}

static struct label figure_label(double value)
{
	return real_label(value, value < 100, "");
}

static struct matrix_cell link_cell(const struct record *record, uint64_t from, uint64_t to,
				    const void *context)
{
	const struct overview *overview = context;
	const struct peer_link *link = link_find(&record->links, from, to, overview->method);
	struct matrix_cell cell = {{"n/a"}, TONE_MUTED};

	if (!link)
		return cell;
	if (link->bad_words > 0)
		return (struct matrix_cell){{"WRONG"}, TONE_BAD};

	const double share = speed_of(link) / overview->best;

	text_fit(cell.label.text, sizeof(cell.label.text), "%s%s%s",
		 figure_label(link->name == METHOD_LATENCY ? link->latency_ns.median
							   : link->gbps.median)
			 .text,
		 link->direct ? "" : "*", link->slow ? "!" : "");
	cell.tone = link->slow ? TONE_WARN : TONE_PLAIN;
	cell.shade = share > 0 && share <= 1 ? (unsigned int)ceil(share * SHADES) : 0;
	return cell;
}

static void show_method(struct document *document, const struct record *record,
			const struct overview *overview)
{
	const struct label lowest = real_label(overview->lowest_share, 0, "%");
	const struct label highest = real_label(overview->highest_share, 0, "%");
	char *caption =
		text_format("%s: %s", method_names[overview->method], titles[overview->method]);

	if (!isnan(overview->lowest_share) && overview->method != METHOD_ATOMICS) {
		text_append(&caption, "; %s", lowest.text);
		if (!text_equal(lowest.text, highest.text))
			text_append(&caption, " to %s", highest.text);
		text_append(&caption, " of peak");
	}
	show_gap(document);
	show_paragraph(document, "%s%s%s", caption,
		       overview->any_staged ? "; *: staged through the host" : "",
		       overview->any_slow ? "; !: slow" : "");
	free(caption);
	show_matrix(document, record, link_cell, overview);
}

static struct label total_label(const struct gpu_record *gpu, enum method method)
{
	char *name = text_format(PEER_ROW "-%s", method_names[method]);
	const struct result *row = result_find(&gpu->results, name);

	free(name);
	return figure_label(result_gbps(row).median);
}

static void show_collectives(struct document *document, const struct record *record)
{
	const bool has_one_to_all = overview_of(&record->links, METHOD_ALL_TO_ONE).count > 0;
	const struct column columns[] = {
		{"At once, GB/s", COLUMN_NAME, 13},
		{"All to it", COLUMN_NUMBER, 10, .hidden = !has_one_to_all},
		{"It to all", COLUMN_NUMBER, 10, .hidden = !has_one_to_all},
		{"Sent in all-to-all", COLUMN_NUMBER, 19}};
	struct table table = TABLE_OF(columns);

	if (overview_of(&record->links, METHOD_ALL_TO_ALL).count == 0 ||
	    (document->terse && !has_one_to_all))
		return;
	LIST_EACH(const struct gpu_record, gpu, record->gpus)
		table_add(&table, TONE_PLAIN, "GPU %s\t%s\t%s\t%s", count_label(gpu->index).text,
			  total_label(gpu, METHOD_ALL_TO_ONE).text,
			  total_label(gpu, METHOD_ONE_TO_ALL).text,
			  total_label(gpu, METHOD_ALL_TO_ALL).text);
	show_gap(document);
	show_table(document, &table);
}

static bool is_worth_a_matrix(const struct document *document, const struct overview *overview)
{
	if (overview->count == 0)
		return false;
	if (method_is_collective(overview->method) || overview->method == METHOD_ATOMICS)
		return overview->any_wrong && !document->terse;
	/* The verdict names the methods that failed, so one matrix is enough to show where. */
	return !document->terse || overview->is_benchmark ||
	       overview->method == METHOD_WRITE_ENGINE;
}

void show_peer_links(struct document *document, const struct record *record)
{
	uint64_t shown = 0;

	if (record->links.count == 0)
		return;
	show_heading(document, 2, "Between GPUs");
	for (enum method method = METHOD_UNKNOWN + 1; method < METHOD_COUNT; method++) {
		const struct overview overview = overview_of(&record->links, method);

		if (!is_worth_a_matrix(document, &overview))
			continue;

		const bool folds = shown++ > 0 && !overview.any_wrong && !overview.any_slow;

		show_fold(document, folds, 3, "%s", method_names[method]);
		show_method(document, record, &overview);
		show_fold_end(document, folds);
	}
	show_collectives(document, record);
}
