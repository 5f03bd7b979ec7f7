/* A hang, a crash and a driver error at every launch and in every driver call of a quick check. */
#include <stdlib.h>

#include "base/text.h"
#include "support/program.h"

#define MACHINE "mem=64K l2=8K"

static const struct {
	const char *setting; /* with the number of the launch or call after it */
	const char *suffix;
	bool counts_launches;
	const char *codes;
} breakdowns[] = {
	{"hang=", "", true, "hang deadline"},
	{"crash=", "", true, "worker-died"},
	{"error=", ":719", true, "gpu-fault"},
	{"skip=", "", true, "no-proof"},
	{"cut=", "", true, "no-proof"},
	{"call-hang=", "", false, "hang deadline"},
	{"call-crash=", "", false, "worker-died"},
	{"call-error=", ":999", false, "driver-error"},
	{"call-error=", ":214", false, "ecc"},
};

/* The worker makes the most calls, and the finder's first few have the same numbers. */
static int count_in_worker(bool launches)
{
	const struct run run = run_shell(MACHINE " trace=calls",
					 "gpumemstress >/dev/null && grep -c \"^$(grep -m1 ' "
					 "launch ' calls | cut -d' ' -f1) %s\" calls",
					 launches ? "launch " : "cu");

	assert_status(run, 0);
	return (int)strtol(run.out, NULL, 10);
}

START_TEST(every_breakdown_ends_in_its_verdict)
{
	const int count = count_in_worker(breakdowns[_i].counts_launches);
	const char *limits =
		strstr(breakdowns[_i].codes, "hang") ? "--timeout 0.5 --stall-timeout 0.05" : "";

	ck_assert_int_gt(count, 10);
	for (int n = 1; n <= count; n++) {
		const char *setting =
			kept("%s%d%s", breakdowns[_i].setting, n, breakdowns[_i].suffix);
		const struct run run =
			run_program(kept(MACHINE " %s", setting), "%s -f json", limits);

		ck_assert_msg(run.json && run.status != 0, "%s: status %d", setting, run.status);

		const char *code = text_at(run.json, "code");

		ck_assert_msg(strstr(breakdowns[_i].codes, code), "%s: %s", setting,
			      text_at(run.json, "reason"));
		assert_code(&run, code);
	}
}
END_TEST

TEST_MAIN(EACH(every_breakdown_ends_in_its_verdict, breakdowns))
