/* The links between GPUs as a user meets them: what is tested, and whom a fault is laid to. */
#include <inttypes.h>
#include <signal.h>

#include "base/number.h"
#include "base/text.h"
#include "support/program.h"

static const json_t *link_of(const json_t *record, uint64_t from, uint64_t to, const char *name)
{
	for (size_t i = 0; i < length_at(record, "links"); i++) {
		const json_t *link = json_array_get(at(record, "links"), i);

		if (count_at(link, "from") == from && count_at(link, "to") == to &&
		    text_equal(text_at(link, "name"), name))
			return link;
	}
	return NULL;
}

static uint64_t wrong_on_links(const json_t *record)
{
	uint64_t words = 0;

	for (size_t i = 0; i < length_at(record, "links"); i++)
		words += count_at(record, kept("links.%zu.bad_words", i));
	return words;
}

static const struct {
	const char *machine;
	size_t rows; /* of each direction */
	bool direct;
} healthy[] = {
	{"gpus=3 card=h100 noise=20", 6, true},
	{"gpus=3 peers=pcie 2/link=4:8", 5, true},
	{"gpus=3 card=rtx4090", 2, false},
};

START_TEST(a_healthy_machine_passes_strictly_with_every_ordered_pair)
{
	const struct run run = run_program(healthy[_i].machine, "check -t peer --strict -f json");

	assert_code(&run, NULL);
	ck_assert_uint_eq(length_at(run.json, "links"), 6 * healthy[_i].rows);
	ck_assert(json_is_true(at(link_of(run.json, 2, 1, "write-engine"), "direct")) ==
		  healthy[_i].direct);
	ck_assert((strstr(text_at(run.json, "reason"), "staged") == NULL) == healthy[_i].direct);
}
END_TEST

static const char *const faults[][2] = {
	{"peers=nvlink bad-peer=2:0:200:7", "had bit 7 wrong"},
	{"drop-peer=2:0", "64 were what the target held before"},
	{"drop-peer=2:0:zeros", "64 were zero"},
};

START_TEST(a_bad_link_is_named_with_its_direction_and_movers)
{
	const struct run run =
		run_program(kept("gpus=3 %s", faults[_i][0]), "check -t peer -f json");
	const char *diagnosis = keep(json_dumps(at(run.json, "gpus.0.diagnosis"), 0));

	assert_code(&run, "wrong-data");
	assert_contains(text_at(run.json, "reason"),
			"from GPU 2 to GPU 0, by write-engine, read-engine");
	ck_assert_str_eq(text_at(run.json, "gpus.0.diagnosis.cause"), "peer-link");
	ck_assert_str_eq(text_at(run.json, "gpus.1.verdict"), "pass");
	ck_assert_str_eq(text_at(run.json, "gpus.2.diagnosis.cause"), "peer-link");
	ck_assert_uint_eq(count_at(link_of(run.json, 0, 2, "read-kernel"), "bad_words"), 0);
	ck_assert(json_is_null(at(link_of(run.json, 2, 0, "write-engine"), "gbps.median")));
	assert_contains(diagnosis, faults[_i][1]);
	ck_assert((strstr(diagnosis, "IOMMU") != NULL) == (_i > 0));
	ck_assert((strstr(diagnosis, "another driver") != NULL) == (_i > 0));
}
END_TEST

/* The copy engine's fault shows first in a transfer between GPUs, and so needs the controls. */
static const char *const own_faults[][2] = {
	{"1/stuck=0x5000:3:1", "stored-bit"},
	{"1/bad-engine=300", "copy-engine"},
	{"peers=none 1/bad-link=500", "host-link"},
};

START_TEST(a_gpus_own_fault_is_not_laid_to_its_links)
{
	const struct run run =
		run_program(kept("gpus=3 %s", own_faults[_i][0]), "check -t peer --seed 1 -f json");

	assert_code(&run, "wrong-data");
	ck_assert_str_eq(text_at(run.json, "gpus.1.diagnosis.cause"), own_faults[_i][1]);
	ck_assert_uint_eq(wrong_on_links(run.json), 0);
	ck_assert_str_eq(text_at(run.json, "gpus.0.verdict"), "pass");
	ck_assert_ptr_nonnull(link_of(run.json, 2, 0, "all-to-all"));
}
END_TEST

/* clang-format off */
static const struct {
	const char *machine;
	const char *arguments;
	const char *code;
	const char *words;
} outcomes[] = {
	{"", "check -t peer", "skipped", "it takes two GPUs"},
	{"gpus=2", "bench -t peer -d 1", "skipped", "only one was selected"},
	{"gpus=2 1/mig=2", "check -t peer", "skipped", "every other GPU failed"},
	{"gpus=3 1/jobs=1", "check -t peer", "busy", "GPU 1: another compute job"},
	{"gpus=2 1/jobs=1", "check -t peer", "busy", "no other GPU was free"},
	{"gpus=3 0/jobs=1 1/jobs=1", "check -t random,peer", "busy", "GPU 0 (and 1, 2): another compute job"},
	{"gpus=3 1/capability=9:0", "check -t peer --strict", NULL, "GPU 0, 2: no peer access to GPU 1"},
	{"gpus=4 drop-peer=1:3 drop-peer=3:2", "check -t peer", "wrong-data", "all the bad pairs share GPU 3"},
	{"gpus=3 drop-peer=1:2", "check -t peer -d 1,2", "wrong-data", "from GPU 1 to GPU 2"},
	{"gpus=2 drop-peer=1:0", "check -t random,peer", "wrong-data", "from GPU 1 to GPU 0"},
	{"gpus=2 drop-peer=1:0", "stress --passes 1", "wrong-data", "from GPU 1 to GPU 0"},
	{"gpus=2 drop-peer=1:0", "stress --stop-on-error", "wrong-data", "from GPU 1 to GPU 0"},
	{"gpus=2 drop-peer=1:0", "check -t random", NULL, "(random)"},
	{"gpus=2 peer-speed=1:0:0.6", "check -t peer", "low-rate", "from GPU 1 to GPU 0 ran at 15.1 GB/s"},
	{"gpus=2 peer-speed=1:0:0.8", "check -t peer --strict", NULL, "every word right"},
	{"gpus=2 nvml=0", "check -t peer", NULL, "speed between GPUs not judged"},
	{"gpus=2 nvlinks=2 nvlink-speed=10 peer-speed=0:1:0.5 peer-speed=1:0:0.5", "check -t peer", "low-rate", "its NVLinks' peak"},
	{"gpus=2 card=h100", "check -t peer --require 'peer>=75%' --require 'nvlinks>=18'", NULL, "met all 2"},
	{"gpus=3 card=a100 peers=bridge", "check -t peer --require 'peer-read-engine>=100'", "limit", "was 23 GB/s"},
	{"gpus=2 call-error=cuMemcpyPeerAsync@3:700", "check -t peer", "driver-error", "from GPU 0 to GPU 1 by write-engine"},
	{"gpus=2 call-error=cuMemcpyPeerAsync@3:220", "check -t peer", "gpu-fault", "uncorrectable NVLink error"},
	{"gpus=2 call-error=cuCtxEnablePeerAccess@2:999", "check -t peer", "driver-error", "turning on peer access"},
	{"gpus=2 call-error=cuCtxEnablePeerAccess:711", "check -t peer", "driver-error", "TOO_MANY_PEERS"},
	{"gpus=2 call-error=cuCtxEnablePeerAccess@2:217", "check -t peer", NULL, "staged through the host"},
	{"gpus=2 card=h100 call-error=cuCtxEnablePeerAccess:217", "check -t peer", "link", "refuses peer access"},
	{"gpus=2", "check -t peer --inject 0x7ff00:3", "no-memory", "past the"},
};
/* clang-format on */

START_TEST(each_case_has_its_verdict_and_says_why)
{
	const struct run run =
		run_program(outcomes[_i].machine, "%s -f json", outcomes[_i].arguments);

	assert_code(&run, outcomes[_i].code);
	assert_contains(text_at(run.json, "reason"), outcomes[_i].words);
}
END_TEST

static const char *const breakdowns[][3] = {{"hang-peer=2:1", "hang", "no-proof"},
					    {"crash-peer=2:1", "worker-died", "worker-died"}};

START_TEST(a_breakdown_names_its_pair_and_keeps_what_came_before)
{
	const struct run run = run_program(kept("gpus=3 %s", breakdowns[_i][0]),
					   "check -t random,peer --stall-timeout 2s -f json");

	assert_code(&run, breakdowns[_i][1]);
	assert_contains(text_at(run.json, "gpus.1.reason"), "from GPU 2 to GPU 1 by write-engine");
	ck_assert_str_eq(text_at(run.json, "gpus.0.code"), breakdowns[_i][2]);
	ck_assert(number_at(link_of(run.json, 1, 2, "read-kernel"), "gbps.median") > 0);
	ck_assert_uint_gt(count_at(run.json, "gpus.2.tests.random.bytes_verified"), 0);
}
END_TEST

START_TEST(stress_goes_on_between_all_until_it_is_stopped)
{
	struct run run = start_program("gpus=2", "stress -t peer -o run.json -f json");

	await_text("run.json", "\"all-to-all\"");
	ck_assert_int_eq(kill(run.pid, SIGINT), 0);
	finish_program(&run);
	assert_code(&run, NULL);
	ck_assert_uint_gt(count_at(link_of(run.json, 0, 1, "all-to-all"), "samples"),
			  count_at(link_of(run.json, 0, 1, "write-engine"), "samples"));
}
END_TEST

static const uint64_t too_many_for_one_group[] = {10, 13};

START_TEST(stress_in_groups_gives_every_pair_a_fair_share)
{
	const uint64_t gpus = too_many_for_one_group[_i];
	const struct run run = run_program(kept("gpus=%" PRIu64 " peers=pcie", gpus),
					   "stress -t peer --passes 18 -m 4K -f json");
	uint64_t least = UNKNOWN;
	uint64_t most = 0;

	assert_code(&run, NULL);
	for (uint64_t pair = 0; pair < gpus * gpus; pair++) {
		const json_t *link = link_of(run.json, pair / gpus, pair % gpus, "all-to-all");

		if (pair / gpus == pair % gpus)
			continue;
		ck_assert_ptr_nonnull(link);
		least = smaller(least, count_at(link, "bytes_verified"));
		most = larger(most, count_at(link, "bytes_verified"));
	}
	ck_assert_uint_le(most, 2 * least);
	/* A GPU's rates to peers that took turns do not add up to more than its port carries. */
	ck_assert(number_at(run.json, "gpus.0.results.peer-all-to-all.gbps.median") <=
		  number_at(run.json, "gpus.0.results.peer-fastest.gbps.median"));
}
END_TEST

START_TEST(stress_with_no_end_has_the_links_first_and_tells_a_fault_at_once)
{
	struct run run = start_program("gpus=3 drop-peer=0:1 2/mig=2",
				       "stress -t burn,peer -o run.json -f json");

	await_text("run.json", "\"name\": \"burn\"");
	ck_assert_int_eq(kill(run.pid, SIGINT), 0);
	finish_program(&run);
	assert_code(&run, "wrong-data");
	assert_contains(run.err, "wrong data from GPU 0 to GPU 1, by write-engine");
	assert_contains(text_at(run.json, "gpus.2.skipped.peer.reason"), "MIG slice");
}
END_TEST

START_TEST(every_format_has_the_links_and_eight_gpus_fit_a_terminal)
{
	const struct run run = run_program("gpus=8 card=h100 peer-speed=6:7:0.5",
					   "bench -t peer --passes 1 --memory 8K -o a.json -o "
					   "a.html -o a.csv -o a.prom -o a.xml");
	const json_t *record = load_json("a.json");
	const char *matrices = strstr(run.out, "Between GPUs");

	assert_status(run, 0);
	assert_contains(
		matrices,
		"GPU 6         382     382     382     382     382     382       -    191!\n");
	for (const char *line = matrices; line < strstr(matrices, "WARN");
	     line += strcspn(line, "\n") + 1)
		ck_assert_uint_le(strcspn(line, "\n"), 80);
	ck_assert_uint_eq(length_at(record, "links"), UINT64_C(56) * 11);
	ck_assert_double_eq_tol(number_at(link_of(record, 3, 4, "write-engine"), "peak_gbps"),
				478.1, 0.1);
	/* Seven at once cannot put more through one port than one can. */
	ck_assert(number_at(record, "gpus.0.results.peer-all-to-one.gbps.median") < 383);
	assert_contains(read_text("a.html"), "/ 20%)\">191!</td>");
	assert_contains(read_text("a.csv"), ",6,7,true,,,,,,,,0,0\n");
	assert_contains(read_text("a.prom"), "peer_bandwidth_bytes_per_second{command=\"bench\","
					     "from=\"6\",to=\"7\",result=\"write-engine\"} 191");
	assert_contains(read_text("a.xml"), "name=\"peer-duplex-kernel\"");
}
END_TEST

/* Both directions are as slow, so no one run can tell. */
START_TEST(a_comparison_sees_a_slow_pair)
{
	const char *slow = "peer-speed=0:1:0.5 peer-speed=1:0:0.5";

	for (int i = 0; i < 3; i++) {
		ck_assert_int_eq(
			run_program("gpus=2 card=h100", "bench -t peer --passes 1 -o old%d.json", i)
				.status,
			0);
		ck_assert_int_eq(run_program(kept("gpus=2 card=h100 %s", slow),
					     "bench -t peer --passes 1 -o new%d.json", i)
					 .status,
				 0);
	}

	const struct run sides = run_shell("", "mkdir old new && cp old?.json old && cp new?.json "
					       "new && gpumemstress compare old new -f json");

	assert_code(&sides, "regression");
	assert_contains(sides.out, "peer-write-engine");
}
END_TEST

START_TEST(a_fleet_sees_the_host_with_slow_links)
{
	for (int host = 0; host < 5; host++)
		ck_assert_int_eq(run_program(kept("gpus=2 card=h100 host=%d %s", host,
						  host == 3 ? "nvlink-speed=13000" : ""),
					     "bench -t peer --passes 1 -o %d.json", host)
					 .status,
				 0);

	const struct run fleet = run_program("", "compare --fleet ?.json -f json");

	assert_code(&fleet, "slow");
	assert_contains(text_at(fleet.json, "comparison.findings.0.source"), "3.json");
	assert_contains(text_at(fleet.json, "comparison.findings.0.reason"), "peer");
}
END_TEST

TEST_MAIN(EACH(a_healthy_machine_passes_strictly_with_every_ordered_pair, healthy),
	  EACH(a_bad_link_is_named_with_its_direction_and_movers, faults),
	  EACH(a_gpus_own_fault_is_not_laid_to_its_links, own_faults),
	  EACH(each_case_has_its_verdict_and_says_why, outcomes),
	  EACH(a_breakdown_names_its_pair_and_keeps_what_came_before, breakdowns),
	  ONCE(stress_goes_on_between_all_until_it_is_stopped),
	  EACH(stress_in_groups_gives_every_pair_a_fair_share, too_many_for_one_group),
	  ONCE(stress_with_no_end_has_the_links_first_and_tells_a_fault_at_once),
	  ONCE(every_format_has_the_links_and_eight_gpus_fit_a_terminal),
	  ONCE(a_comparison_sees_a_slow_pair), ONCE(a_fleet_sees_the_host_with_slow_links))
