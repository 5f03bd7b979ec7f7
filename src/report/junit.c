/*
 * JUnit XML for CI systems: a suite for the run, and one for each GPU and compared pair.
 * A fail is a failure and an inconclusive run an error, so only exit status 0 is all green.
 */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "analysis/limits/limits.h"
#include "report/wording.h"
#include "report/writers.h"

/* A suite's tag holds the counts of its cases, so the cases are buffered first. */
struct suite {
	char *name;
	struct page body;
	uint64_t cases[VERDICT_FAIL + 1]; /* by verdict; VERDICT_NONE is a skip */
};

struct test_case {
	const char *name;
	enum verdict verdict;
	enum code code;
	double seconds;
	text_list details;
};

/* Ends the opening tag, and frees the suite. */
static void put_counts_and_body(struct page *page, struct suite *suite, double seconds)
{
	const struct contents body = page_close(&suite->body);
	uint64_t all = 0;

	for (size_t i = 0; i < ARRAY_LENGTH(suite->cases); i++)
		all += suite->cases[i];
	put(page,
	    " tests=\"%" PRIu64 "\" failures=\"%" PRIu64 "\" errors=\"%" PRIu64
	    "\" time=\"%.3f\">\n%s",
	    all, suite->cases[VERDICT_FAIL], suite->cases[VERDICT_INCONCLUSIVE], fmax(seconds, 0),
	    body.bytes);
	free(body.bytes);
	free(suite->name);
}

PRINTF_LIKE(3)
static void add_case(struct suite *suite, struct test_case test, const char *format, ...)
{
	const char *code = code_word(test.verdict, test.code);
	const char *tag = test.verdict == VERDICT_FAIL ? "failure" : "error";
	struct page *page = &suite->body;

	FORMAT_ARGUMENTS(message, format);
	suite->cases[test.verdict]++;
	put_xml(page, "    <testcase classname=\"%s\" name=\"%s\"", suite->name, test.name);
	put(page, " time=\"%.3f\">\n", fmax(test.seconds, 0));
	if (test.verdict == VERDICT_FAIL || test.verdict == VERDICT_INCONCLUSIVE) {
		put_xml(page, "      <%s type=\"%s\" message=\"%s\">%s", tag, code, message,
			message);
		LIST_EACH(char *const, detail, test.details)
			put_xml(page, "\n%s", *detail);
		put(page, "</%s>\n", tag);
	} else if (test.verdict == VERDICT_NONE) {
		put_xml(page, "      <skipped message=\"%s\"/>\n", message);
	} else if (message[0]) {
		put_xml(page, "      <system-out>%s: %s</system-out>\n", code, message);
	}
	put(page, "    </testcase>\n");
	free(message);
}

static void put_property(struct page *page, const char *name, const char *value)
{
	if (value)
		put_xml(page, "      <property name=\"%s\" value=\"%s\"/>\n", name, value);
}

/* Frees the subject. */
static void open_suite(struct suite *suite, const struct record *record, char *subject)
{
	*suite = (struct suite){text_format("%sgpumemstress %s%s", run_tags(record),
					    text_or(record->command, ""), text_or(subject, ""))};
	free(subject);
	page_open(&suite->body, false);
	put(&suite->body, "    <properties>\n");
	put_property(&suite->body, "simulated", record->simulated ? "true" : "false");
	put_property(&suite->body, "injected", record->injected ? "true" : "false");
	put_property(&suite->body, "driver", record->driver.version);
	put_property(&suite->body, "repeat", record->repeat);
	put(&suite->body, "    </properties>\n");
}

static void close_suite(struct suite *suite, struct suite *all, const struct record *record,
			double seconds)
{
	for (size_t i = 0; i < ARRAY_LENGTH(suite->cases); i++)
		all->cases[i] += suite->cases[i];
	put_xml(&all->body, "  <testsuite name=\"%s\" hostname=\"%s\"", suite->name,
		or_unknown(record->host.name));
	if (!isnan(timestamp_seconds(record->started)))
		put_xml(&all->body, " timestamp=\"%s\"", record->started);
	/* junit-10.xsd allows this count on a suite, and forbids it on the root. */
	put(&all->body, " skipped=\"%" PRIu64 "\"", suite->cases[VERDICT_NONE]);
	put_counts_and_body(&all->body, suite, seconds);
	put(&all->body, "  </testsuite>\n");
}

static void add_result(struct suite *suite, const struct gpu_record *gpu,
		       const struct result *result)
{
	const bool is_wrong = result->bad_words > 0;
	const struct test_case test = {result->name, is_wrong ? VERDICT_FAIL : VERDICT_PASS,
				       is_wrong ? CODE_WRONG_DATA : CODE_NONE, result->seconds};

	if (!is_wrong && !gpu->complete)
		add_case(suite, (struct test_case){result->name, .seconds = result->seconds},
			 "the run did not finish");
	else if (result_is_of_memory(result))
		add_case(suite, test, "%" PRIu64 " wrong word%s in %s", result->bad_words,
			 plural(result->bad_words), size_label(result->bytes_verified).text);
	else
		add_case(suite, test, "%" PRIu64 " wrong word%s at %s %s", result->bad_words,
			 plural(result->bad_words),
			 measure_label(result_spread(result).median, "").text,
			 unit_table[result->unit].label);
}

/* A probe that went wrong takes the verdict and code of its GPU. */
static void add_probe(struct suite *suite, const struct gpu_record *gpu, const struct probe *probe)
{
	const char *name = text_or(probe->readable_name, probe->name);
	struct test_case test = {name, gpu->verdict, gpu->code};

	if (probe->finding == PROBE_INCOMPLETE || probe->finding == PROBE_NOT_REPLAYED)
		test.verdict = VERDICT_NONE;
	else if (outcome_is_benign(probe->finding))
		test = (struct test_case){name, VERDICT_PASS};
	add_case(suite, test, "%s%s%s", probe_outcome_names[probe->finding],
		 probe->detail ? ": " : "", text_or(probe->detail, ""));
}

static void add_known_bug(struct suite *suite, const struct known_bug *bug)
{
	static const enum code codes[BUG_STATE_COUNT] = {[BUG_PRESENT] = CODE_KNOWN_MISCOMPILE,
							 [BUG_DIFFERENT] = CODE_MISCOMPILE,
							 [BUG_UNSTEADY] = CODE_WRONG_DATA,
							 [BUG_UNCONFIRMED] = CODE_WRONG_DATA,
							 [BUG_UNKNOWN] = CODE_UNCLEAR};
	const enum code code = codes[bug->state];
	char *name = text_format("%s by %s", or_unknown(bug->name), compiler_names[bug->compiler]);

	add_case(suite,
		 (struct test_case){name, code || bug->finished ? code_verdict(code) : VERDICT_NONE,
				    code},
		 "%s", bug_state_names[bug->state]);
	free(name);
}

static void add_family(struct suite *suite, const struct fuzz_finding *finding)
{
	const enum code if_confirmed = finding->known ? CODE_KNOWN_MISCOMPILE : CODE_MISCOMPILE;
	const enum code code = finding->unconfirmed ? CODE_WRONG_DATA : if_confirmed;

	add_case(suite, (struct test_case){or_unknown(finding->family), code_verdict(code), code},
		 "%s", or_unknown(finding->description));
}

static void add_limit(struct suite *suite, const struct limit *limit)
{
	struct test_case test = {or_unknown(limit->text),
				 limit->outcome == LIMIT_MET ? VERDICT_PASS : VERDICT_NONE};

	if (limit->outcome == LIMIT_BROKEN)
		test = (struct test_case){test.name, VERDICT_FAIL, CODE_LIMIT};
	add_case(suite, test, "%s: %s", limit_outcome_names[limit->outcome],
		 limit_measure_label(limit).text);
}

static void add_gpu(struct suite *all, const struct record *record, const struct gpu_record *gpu)
{
	struct test_case verdict = {"verdict", gpu->verdict, gpu->code};
	struct suite suite;

	open_suite(&suite, record,
		   text_format(" GPU %s %s", count_label(gpu->index).text, or_unknown(gpu->name)));
	if (gpu->diagnosis)
		verdict.details = gpu->diagnosis->evidence;
	add_case(&suite, verdict, "%s", text_or(gpu->reason, ""));
	LIST_EACH(const struct result, test, gpu->tests)
		add_result(&suite, gpu, test);
	/* If there are tests, the memory's results only repeat their work by operation. */
	LIST_EACH(const struct result, result, gpu->results)
		if (gpu->tests.count == 0 || result->reach == REACH_PEER ||
		    !(result_is_of_memory(result) || result_find(&gpu->tests, result->name)))
			add_result(&suite, gpu, result);
	if (gpu->probes)
		LIST_EACH(const struct probe, probe, gpu->probes->kernels)
			add_probe(&suite, gpu, probe);
	LIST_EACH(const struct known_bug, bug, gpu->known_bugs)
		add_known_bug(&suite, bug);
	if (gpu->fuzz)
		LIST_EACH(const struct fuzz_finding, finding, gpu->fuzz->findings)
			add_family(&suite, finding);
	LIST_EACH(const struct skip, skip, gpu->skipped)
		add_case(&suite, (struct test_case){skip->name}, "%s", text_or(skip->reason, ""));
	LIST_EACH(const struct limit, limit, gpu->limits)
		add_limit(&suite, limit);
	close_suite(&suite, all, record, gpu->load_seconds);
}

static void add_change(struct suite *suite, const struct change *change)
{
	struct test_case test = {change->name,
				 change->outcome == OUTCOME_TOO_FEW ? VERDICT_NONE : VERDICT_PASS};

	if (change->regression)
		test = (struct test_case){change->name, VERDICT_FAIL, CODE_REGRESSION};
	if (change_is_unjudged(change))
		test = (struct test_case){change->name, VERDICT_INCONCLUSIVE, CODE_UNCLEAR};
	add_case(suite, test, "%s: speed changed by %s (%s to %s)", outcome_labels[change->outcome],
		 real_label(change->percent, 2, "%").text,
		 real_label(change->low_percent, 2, "%").text,
		 real_label(change->high_percent, 2, "%").text);
}

static void add_pair(struct suite *all, const struct record *record, const struct pair *pair)
{
	struct suite suite;

	open_suite(&suite, record,
		   text_format(" %s %s %s", or_unknown(side_label(record->comparison, pair->side)),
			       or_unknown(pair->model), text_or(pair->new_uuid, "all")));
	LIST_EACH(const struct change, change, pair->changes)
		add_change(&suite, change);
	close_suite(&suite, all, record, 0);
}

static void add_findings(struct suite *suite, const struct comparison *comparison)
{
	LIST_EACH(const struct comparison_finding, finding, comparison->findings) {
		char *name = comparison_finding_place(comparison, finding);

		text_append_item(&name, " ", "%s", or_unknown(code_names[finding->code]));
		add_case(suite,
			 (struct test_case){name, code_verdict(finding->code), finding->code}, "%s",
			 text_or(finding->reason, ""));
		free(name);
	}
}

static void add_actions(struct suite *all, const struct record *record)
{
	struct suite suite;

	open_suite(&suite, record, text_copy(" actions"));
	LIST_EACH(const struct fleet_action, row, record->comparison->actions) {
		char *name = action_title(row);

		add_case(&suite, (struct test_case){name, code_verdict(row->code), row->code}, "%s",
			 or_unknown(row->reason));
		free(name);
	}
	close_suite(&suite, all, record, 0);
}

void write_junit(struct page *page, const struct record *record)
{
	struct suite all = {0};
	struct suite run;

	page_open(&all.body, false);
	if (record->comparison && record->comparison->actions.count > 0)
		add_actions(&all, record);
	open_suite(&run, record, NULL);
	add_case(&run, (struct test_case){"verdict", record->verdict, record->code}, "%s",
		 text_or(record->reason, ""));
	if (record->comparison)
		add_findings(&run, record->comparison);
	close_suite(&run, &all, record, 0);
	LIST_EACH(const struct gpu_record, gpu, record->gpus)
		add_gpu(&all, record, gpu);
	if (record->comparison)
		LIST_EACH(const struct pair, pair, record->comparison->pairs)
			add_pair(&all, record, pair);
	put(page, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"gpumemstress\"");
	put_counts_and_body(page, &all, record->seconds);
	put(page, "</testsuites>\n");
}
