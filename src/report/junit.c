/*
 * JUnit XML for CI systems: a suite for the run, and one for each GPU and compared pair.
 * A fail is a failure and an inconclusive run an error, so only exit status 0 is all green.
 */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "report/format.h"
#include "report/wording.h"

struct tally {
	uint64_t tests;
	uint64_t failures;
	uint64_t errors;
	uint64_t skipped;
};

/* The counts stand before what they count, so that is written aside first. */
struct suite {
	char *name;
	struct page body;
	struct tally tally;
};

struct test_outcome {
	enum verdict verdict; /* VERDICT_NONE: it was skipped */
	const char *code;
	const char *message;
	const text_list *details; /* may be NULL */
};

static void put_attribute(struct page *page, const char *name, const char *value)
{
	put(page, " %s=\"", name);
	put_xml(page, text_or(value, ""));
	put(page, "\"");
}

static void put_counts(struct page *page, const struct tally *tally, double seconds)
{
	put(page,
	    " tests=\"%" PRIu64 "\" failures=\"%" PRIu64 "\" errors=\"%" PRIu64
	    "\" skipped=\"%" PRIu64 "\" time=\"%.3f\">\n",
	    tally->tests, tally->failures, tally->errors, tally->skipped, fmax(seconds, 0));
}

static void put_contents(struct suite *suite, struct page *page)
{
	const struct contents body = page_close(&suite->body);

	put(page, "%s", body.bytes);
	free(body.bytes);
	free(suite->name);
}

static void put_complaint(struct page *page, const char *tag, struct test_outcome outcome)
{
	put(page, "      <%s", tag);
	put_attribute(page, "type", outcome.code);
	put_attribute(page, "message", outcome.message);
	put(page, ">");
	put_xml(page, text_or(outcome.message, ""));
	for (uint64_t i = 0; outcome.details && i < outcome.details->count; i++) {
		put(page, "\n");
		put_xml(page, outcome.details->items[i]);
	}
	put(page, "</%s>\n", tag);
}

static void add_case(struct suite *suite, const char *name, double seconds,
		     struct test_outcome outcome)
{
	struct page *page = &suite->body;

	suite->tally.tests++;
	put(page, "    <testcase");
	put_attribute(page, "classname", suite->name);
	put_attribute(page, "name", name);
	put(page, " time=\"%.3f\">\n", fmax(seconds, 0));
	if (outcome.verdict == VERDICT_FAIL) {
		suite->tally.failures++;
		put_complaint(page, "failure", outcome);
	} else if (outcome.verdict == VERDICT_INCONCLUSIVE) {
		suite->tally.errors++;
		put_complaint(page, "error", outcome);
	} else if (outcome.verdict == VERDICT_NONE) {
		suite->tally.skipped++;
		put(page, "      <skipped");
		put_attribute(page, "message", outcome.message);
		put(page, "/>\n");
	} else if (outcome.message) {
		put(page, "      <system-out>%s: ", outcome.code);
		put_xml(page, outcome.message);
		put(page, "</system-out>\n");
	}
	put(page, "    </testcase>\n");
}

static struct test_outcome judged(enum verdict verdict, enum code code, const char *reason)
{
	return (struct test_outcome){verdict, code_word(verdict, code), reason};
}

static void put_property(struct page *page, const char *name, const char *value)
{
	if (!value)
		return;
	put(page, "      <property");
	put_attribute(page, "name", name);
	put_attribute(page, "value", value);
	put(page, "/>\n");
}

static void open_suite(struct suite *suite, const struct record *record, const char *subject)
{
	*suite = (struct suite){text_format("%sgpumemstress %s%s", run_marks(record),
					    text_or(record->command, ""), subject)};
	page_open(&suite->body, false);
	put(&suite->body, "    <properties>\n");
	put_property(&suite->body, "simulated", run_is_simulated(record) ? "true" : "false");
	put_property(&suite->body, "injected", record->injected ? "true" : "false");
	put_property(&suite->body, "driver", record->driver.version);
	put_property(&suite->body, "repeat", record->repeat);
	put(&suite->body, "    </properties>\n");
}

static void close_suite(struct suite *suite, struct suite *all, const struct record *record,
			double seconds)
{
	put(&all->body, "  <testsuite");
	put_attribute(&all->body, "name", suite->name);
	put_attribute(&all->body, "hostname", or_unknown(record->host.name));
	if (!isnan(run_start_time(record)))
		put_attribute(&all->body, "timestamp", record->started);
	put_counts(&all->body, &suite->tally, seconds);
	put_contents(suite, &all->body);
	put(&all->body, "  </testsuite>\n");
	all->tally.tests += suite->tally.tests;
	all->tally.failures += suite->tally.failures;
	all->tally.errors += suite->tally.errors;
	all->tally.skipped += suite->tally.skipped;
}

static void add_result(struct suite *suite, const struct gpu_record *gpu,
		       const struct result *result)
{
	char *message =
		text_format("%" PRIu64 " wrong word%s in %s", result->bad_words,
			    plural(result->bad_words), size_label(result->bytes_verified).text);
	struct test_outcome outcome = judged(VERDICT_PASS, CODE_NONE, message);

	if (result->bad_words > 0)
		outcome = judged(VERDICT_FAIL, CODE_WRONG_DATA, message);
	else if (!gpu->complete)
		outcome = judged(VERDICT_NONE, CODE_NONE, "the run did not finish");
	add_case(suite, result->name, result->seconds, outcome);
	free(message);
}

/* How bad a finding is was decided with the GPU's verdict. */
static void add_probe(struct suite *suite, const struct gpu_record *gpu, const struct probe *probe)
{
	struct test_outcome outcome =
		judged(gpu->verdict, gpu->code, probe_finding_names[probe->finding]);

	if (probe->finding == FINDING_INCOMPLETE)
		outcome.verdict = VERDICT_NONE;
	else if (probe->finding == FINDING_RIGHT || probe->finding == FINDING_FUSION)
		outcome = judged(VERDICT_PASS, CODE_NONE, outcome.message);
	add_case(suite, probe->name, 0, outcome);
}

static void add_gpu(struct suite *all, const struct record *record, const struct gpu_record *gpu)
{
	char *subject =
		text_format(" GPU %s %s", count_label(gpu->index).text, or_unknown(gpu->name));
	const result_list *results = gpu->tests.count > 0 ? &gpu->tests : &gpu->results;
	struct test_outcome outcome = judged(gpu->verdict, gpu->code, gpu->reason);
	struct suite suite;

	open_suite(&suite, record, subject);
	outcome.details = gpu->diagnosis ? &gpu->diagnosis->evidence : NULL;
	add_case(&suite, "verdict", 0, outcome);
	LIST_EACH(const struct result, result, *results)
		add_result(&suite, gpu, result);
	if (gpu->probes)
		LIST_EACH(const struct probe, probe, gpu->probes->kernels)
			add_probe(&suite, gpu, probe);
	close_suite(&suite, all, record, gpu->load_seconds);
	free(subject);
}

static void add_change(struct suite *suite, const struct change *change)
{
	char *message =
		text_format("%s: speed changed by %s (%s to %s)", outcome_labels[change->outcome],
			    real_label(change->percent, 2, "%").text,
			    real_label(change->low_percent, 2, "%").text,
			    real_label(change->high_percent, 2, "%").text);
	const enum verdict verdict =
		change->outcome == OUTCOME_TOO_FEW ? VERDICT_NONE : VERDICT_PASS;

	add_case(suite, change->name, 0,
		 change->regression ? judged(VERDICT_FAIL, CODE_REGRESSION, message)
				    : judged(verdict, CODE_NONE, message));
	free(message);
}

static void add_pair(struct suite *all, const struct record *record, const struct pair *pair)
{
	char *subject =
		text_format(" %s %s %s", or_unknown(side_label(record->comparison, pair->side)),
			    or_unknown(pair->model), text_or(pair->new_uuid, "all"));
	struct suite suite;

	open_suite(&suite, record, subject);
	LIST_EACH(const struct change, change, pair->changes)
		add_change(&suite, change);
	close_suite(&suite, all, record, 0);
	free(subject);
}

static void add_findings(struct suite *suite, const struct comparison *comparison)
{
	LIST_EACH(const struct comparison_finding, finding, comparison->findings) {
		char *name = comparison_finding_place(comparison, finding);

		text_append(&name, "%s%s", name ? " " : "", or_unknown(code_names[finding->code]));
		add_case(suite, name, 0,
			 judged(code_verdict(finding->code), finding->code, finding->reason));
		free(name);
	}
}

static void write_junit(struct page *page, const struct record *record)
{
	struct suite all = {0};
	struct suite run;

	page_open(&all.body, false);
	open_suite(&run, record, "");
	add_case(&run, "verdict", 0, judged(record->verdict, record->code, record->reason));
	if (record->comparison)
		add_findings(&run, record->comparison);
	close_suite(&run, &all, record, 0);
	LIST_EACH(const struct gpu_record, gpu, record->gpus)
		add_gpu(&all, record, gpu);
	if (record->comparison)
		LIST_EACH(const struct pair, pair, record->comparison->pairs)
			add_pair(&all, record, pair);
	put(page, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"gpumemstress\"");
	put_counts(page, &all.tally, record->seconds);
	put_contents(&all, page);
	put(page, "</testsuites>\n");
}

const struct format format_junit = {"junit", ".xml", write_junit};
