/* Tests that cannot run on a GPU or driver, and what tests keep from pass to pass. */
#include <math.h>
#include <stdlib.h>

#include "analysis/verdict.h"
#include "base/alloc.h"
#include "gpu/describe.h"
#include "support/suite.h"
#include "workload/engine/runner.h"

#define MODULE(name, version, target) \
	static const struct module name; \
	static const struct kernel name##_kernel = {&(name), "nothing", 1, 1}; \
	static const struct kernel *const name##_kernels[] = {&name##_kernel, NULL}; \
	static const struct module name = {".version " version "\n.target " target \
					   "\n.address_size 64\n" \
					   ".visible .global .align 32 .b8 sink[11296];\n" \
					   ".visible .entry nothing() { ret; }\n", \
					   name##_kernels}

MODULE(for_ampere, "7.0", "sm_80");
MODULE(for_hopper_alone, "8.0", "sm_90a");
MODULE(for_a_new_driver, "8.4", "sm_80");
MODULE(broken_core, "99.0", "sm_50");

static char *never(struct session *session, const struct test *test)
{
	return text_format("%s needs a real GPU, not %s", test->name, session->record->name);
}

static bool count_opening(struct session *session)
{
	ck_assert_uint_eq(session->arena.bytes, 0);
	session->record->passes += 10;
	return true;
}

static void count_closing(struct session *session)
{
	session->record->passes++;
}

static const struct test plain = {"plain", "a", .open = count_opening, .close = count_closing};
static const struct test ampere = {"ampere", "b", .module = &for_ampere, .open = count_opening,
				   .close = count_closing};
static const struct test hopper = {"hopper", "b", .module = &for_hopper_alone};
static const struct test recent = {"recent", "b", .module = &for_a_new_driver};
static const struct test unfit = {"unfit", "c", .skip_reason = never};
static const struct test broken = {"broken", "d", .module = &broken_core};
static const struct test *const table[] = {&plain, &ampere, &hopper, &recent,
					   &unfit, &broken, NULL};

static bool report(const struct session *session)
{
	return session != NULL;
}

static struct order listen_to_nobody(double seconds)
{
	(void)seconds;
	return (struct order){ORDER_NONE};
}

static void clear_record(void *record)
{
	schema_clear(&record_schema, record);
}

/* The judged record of a job that prepares these tests, and runs nothing more. */
static const struct gpu_record *prepare(const char *machine, const char *names)
{
	struct record *record = keep(schema_new(&record_schema));
	struct gpu_record *gpu = schema_init(&gpu_record_schema, LIST_ADD(record->gpus));
	struct driver driver = {0};
	test_list tests = {0};
	struct cuda cuda;
	struct job job;
	struct session session = {&job, gpu, .report = report, .listen = listen_to_nobody};

	at_case_end(clear_record, record);
	schema_init(&job_schema, &job);
	schema_init(&progress_schema, &session.progress);
	session.gpu.cuda = &cuda;
	ck_assert(texts_split(&job.tests, names) && setenv("GPUSIM", machine, 1) == 0);
	LIST_EACH(char *const, name, job.tests)
		ck_assert(tests_select(&tests, table, *name));
	ck_assert(load_driver(&cuda, NULL, &driver, &session.error) &&
		  describe_gpu(&cuda, 0, gpu, &session.error) && session_open(&session));
	gpu->complete = record->complete = runner_prepare(&session, &tests, 64 * KIB);
	runner_finish(&session);
	session_close(&session);
	if (session.error.code != CODE_NONE)
		notes_add_error(&gpu->problems, &session.error);
	judge_record(record, &(struct policy){false, NAN, NAN});
	schema_clear(&driver_schema, &driver);
	schema_clear(&job_schema, &job);
	free(tests.items);
	return gpu;
}

static const struct {
	const char *machine;
	const char *names;
	uint64_t skipped;
	enum code code;
	const char *first_reason;
} jobs[] = {
	{"capability=9:0", "b", 0, CODE_NONE},
	{"capability=10:0", "b", 1, CODE_NONE, "capability 9.0, and this GPU has 10.0"},
	{"capability=9:0 driver=535.54.03", "b", 1, CODE_NONE, "the driver refused its PTX 8.4"},
	{"capability=8:0", "b,hopper", 1, CODE_SKIPPED, "capability 9.0, and this GPU has 8.0"},
	{"capability=7:5", "a,b", 3, CODE_SKIPPED, "capability 8.0 or later"},
	{"", "unfit", 1, CODE_SKIPPED, "unfit needs a real GPU"},
	{"", "a,broken", 0, CODE_DRIVER_ERROR},
};

START_TEST(a_test_that_cannot_run_is_listed_and_costs_no_other)
{
	const struct gpu_record *gpu = prepare(jobs[_i].machine, jobs[_i].names);

	ck_assert_uint_eq(gpu->skipped.count, jobs[_i].skipped);
	ck_assert_msg(gpu->code == jobs[_i].code, "%s", gpu->reason);
	if (jobs[_i].first_reason)
		assert_contains(gpu->skipped.items[0].reason, jobs[_i].first_reason);
}
END_TEST

START_TEST(what_two_tests_share_is_opened_and_closed_once)
{
	ck_assert_uint_eq(prepare("", "plain,ampere")->passes, 11);
}
END_TEST

TEST_MAIN(EACH(a_test_that_cannot_run_is_listed_and_costs_no_other, jobs),
	  ONCE(what_two_tests_share_is_opened_and_closed_once))
