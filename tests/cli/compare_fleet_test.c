/* compare --fleet. */
#include <stdlib.h>
#include <sys/stat.h>

#include "support/saved_runs.h"

static void save_host(const char *name, int number, const char *machine)
{
	save_runs("runs", name, 1, kept("gpus=2 noise=0.5 host=%d %s", number, machine), "check");
}

static struct run fleet(const char *options)
{
	return run_program("", "compare --fleet runs -f json %s", options);
}

static const struct {
	const char *machine;
	const char *code;
	const char *reason;
} odd_hosts[] = {
	{"1/speed=0.99", NULL, "6 GPUs on 3 hosts"},
	{"1/speed=1.05 1/memory-clock=2100", NULL, "6 GPUs"},
	{"name=Other bus=64:2000", NULL, "6 GPUs"},
	{"1/speed=0.9", "slow", "odd GPU 1: "},
	{"1/alias=12", "wrong-data", "odd GPU 1: "},
	{"gpus=1", "missing", "odd: 1 GPU, where its peers have 2"},
	{"gpus=0", "missing", "odd: no GPU"},
	{"init-error=803", "driver-error", "odd: "},
	{"0/jobs=1", "busy", "odd GPU 0: "},
	{"1/temp=104", "thermal", "odd GPU 1: "},
};

START_TEST(the_odd_one_is_named)
{
	save_host("first", 1, "");
	save_host("second", 2, "");
	save_host("odd", 3, odd_hosts[_i].machine);

	const struct run run = fleet("");

	assert_code(&run, odd_hosts[_i].code);
	assert_contains(text_at(run.json, "reason"), odd_hosts[_i].reason);
}
END_TEST

/* Each is sound by itself, or may warn; only its peers show it up. */
static const struct {
	const char *machine;
	const char *edit;
	const char *code;
	const char *reason;
} odd_readings[] = {
	{"temp=70", NULL, "thermal", "temperature: 70 C, where its peers have 45"},
	{"memory-clock=1950", NULL, "outlier", "memory clock: 1950 MHz"},
	{"", "/\"core_mhz\": \\{/,/\\}/s/\"max\": [0-9]+/\"max\": 600/", "outlier",
	 "core clock: 600"},
	{"link=3:16", NULL, "link", "PCIe generation: 3, where its peers have 4"},
	{"link=4:8", NULL, "link", "PCIe width: 8 lanes"},
	{"remapped=6", NULL, "outlier", "remapped rows: 6"},
	{"", "s/\"total_bytes\": [0-9]+/\"total_bytes\": 120000/", "outlier", "memory size"},
	{"driver=570.86.10", NULL, "drift", "driver 570.86.10, where 4 of 6 have 580.65.06"},
	{"ecc=1", NULL, "drift", "ECC on"},
	{"", "s/\"vbios\": \"[^\"]*/\"vbios\": \"1.2/", "drift", "VBIOS 1.2"},
	{"nvml=0", NULL, "unwatched", "temperature"},
};

static const char *reason_for(const struct run *run, const char *code)
{
	const json_t *findings = at(run->json, "comparison.findings");

	for (size_t i = 0; i < json_array_size(findings); i++)
		if (strcmp(text_at(json_array_get(findings, i), "code"), code) == 0) {
			ck_assert_str_eq(text_at(json_array_get(findings, i), "host"), "odd");
			return text_at(json_array_get(findings, i), "reason");
		}
	return "";
}

START_TEST(odd_readings_and_drift_warn)
{
	save_runs("runs", "peers", 1, "gpus=4", "check");
	save_host("odd", 3, odd_readings[_i].machine);
	if (odd_readings[_i].edit)
		edit_file("runs/odd-0.json", odd_readings[_i].edit);
	/* One host, so that it does not seem to lack GPUs. */
	edit_file("runs/peers-0.json", "s/\"peers\"/\"odd\"/");

	const struct run run = fleet("");

	ck_assert_str_eq(text_at(run.json, "verdict"), "warn");
	assert_contains(reason_for(&run, odd_readings[_i].code), odd_readings[_i].reason);
}
END_TEST

static const struct {
	const char *peers;
	const char *machine;
	const char *command;
	const char *code;
	const char *reason;
} odd_runs[] = {
	{"check", "", "probe -t wrap-loop", "unclear", "it ran only probe"},
	{"check", "", "check -m 8K", "unclear", "of its memory was tested"},
	{"check", "", "check -m 30%", "partial", "of its memory was tested"},
	{"check", "jobs=1", "check -m 90%", "unclear", "none of its runs gave a rate"},
	{"bench -t verify,copy --passes 1", "", "bench -t verify --passes 1", "partial",
	 "lacks copy"},
	{"bench -t h2d --passes 1", "link=1:16", "bench -t h2d --passes 1", "slow",
	 "h2d ran at 3.2"},
	{"bench -t latency --passes 1", "speed=0.7", "bench -t latency --passes 1", "slow",
	 " ns, "},
};

START_TEST(every_rate_and_its_lack_is_judged)
{
	save_runs("runs", "first", 1, "host=1", odd_runs[_i].peers);
	save_runs("runs", "second", 1, "host=2", odd_runs[_i].peers);
	save_runs("runs", "odd", 1, odd_runs[_i].machine, odd_runs[_i].command);

	const struct run run = fleet("");

	assert_code(&run, odd_runs[_i].code);
	assert_contains(reason_for(&run, odd_runs[_i].code), odd_runs[_i].reason);
}
END_TEST

START_TEST(a_fleet_that_tested_little_says_so)
{
	save_runs("runs", "odd", 1, "gpus=3", _i ? "check -m 5%" : "probe -t wrap-loop");

	const struct run run = fleet("");

	assert_code(&run, _i ? "partial" : "unclear");
}
END_TEST

static const struct {
	int gpus;
	unsigned int slow;
	const char *speed;
} slow_shares[] = {{12, 6, "0.5"}, {12, 8, "0.9"}, {12, 11, "0.5"}, {2, 1, "0.5"}};

START_TEST(half_a_fleet_or_more_can_be_slow)
{
	const char *machine = kept("gpus=%d noise=0.5", slow_shares[_i].gpus);

	for (unsigned int i = 0; i < slow_shares[_i].slow; i++)
		machine = kept("%s %u/speed=%s", machine, i, slow_shares[_i].speed);
	save_runs("runs", "node", 1, machine, "check");

	const struct run run = fleet("");

	assert_code(&run, "slow");
	ck_assert_uint_eq(count_at(run.json, "comparison.models.0.slow"), slow_shares[_i].slow);
}
END_TEST

static const struct {
	const char *machine;
	const char *command;
	const char *code;
} later_runs[] = {
	{"gpus=1", "check", "missing"},
	{"gpus=0", "check", "missing"},
	{"gpus=2 1/hidden=1", "check", "missing"},
	{"gpus=2 1/speed=0.5", "check", "slow"},
	{"gpus=2", "check -d 1", NULL},
	{"gpus=2 host=7", "check", NULL},
	{"init-error=803", "check", "driver-error"},
};

START_TEST(a_later_record_that_lost_a_gpu_is_named)
{
	save_runs("runs", "node", 2, "gpus=2", "check");
	save_runs("runs", "node", 1, later_runs[_i].machine, later_runs[_i].command);

	const struct run run = fleet("");

	assert_code(&run, later_runs[_i].code);
}
END_TEST

START_TEST(a_gpu_that_came_back_or_was_hidden_on_purpose_is_not_lost)
{
	save_runs("runs", "node", 1, "", "check");
	edit_file("runs/node-0.json", "s/\"started\": \"2/\"started\": \"1/");
	assert_status(run_shell("mem=128K l2=8K gpus=2",
				"gpumemstress -o runs/both.json && "
				"CUDA_VISIBLE_DEVICES=0 gpumemstress -o runs/job.json && "
				"sed -i '/^  \"host\"/,/name/s/\"name\": .*/\"name\": \"node\",/' "
				"runs/*.json"),
		      0);

	const struct run run = fleet("");

	assert_code(&run, NULL);
	ck_assert_uint_eq(count_at(run.json, "comparison.hosts"), 1);
}
END_TEST

START_TEST(slow_cards_do_not_hide_each_other)
{
	save_host("big", 1, "gpus=7 0/speed=0.5 1/speed=0.6 2/speed=0.9");

	struct run run = fleet("");

	ck_assert_uint_eq(count_at(run.json, "comparison.models.0.slow"), 3);
	ck_assert_uint_eq(count_at(run.json, "comparison.models.0.passed"), 4);
	run = fleet("--threshold 20");
	ck_assert_uint_eq(count_at(run.json, "comparison.models.0.slow"), 2);
}
END_TEST

START_TEST(a_later_pass_excuses_busy_but_no_fault)
{
	save_host("node", 1, "jobs=1");
	save_host("node", 1, "");

	struct run run = fleet("");

	assert_code(&run, NULL);
	assert_contains(run.out, "Speed was not judged");
	save_host("node", 1, "0/remap=failed");
	save_host("node", 1, "");
	run = fleet("");
	assert_code(&run, "remap");
	ck_assert_uint_eq(count_at(run.json, "comparison.gpus"), 2);
}
END_TEST

static const char *const limits[][3] = {
	{"--require 'verify>=50%' --require 'h2d>=1'", NULL, "4 GPUs"},
	{"--require 'temperature<=70'", "limit", "warm GPU 1: temperature was 7"},
	{"--require 'h2d>=1000'", "limit", "h2d was "},
	{"--require 'random>=1'", NULL, "4 GPUs"},
	{"--require 'd2h>=1'", "no-proof", "d2h>=1 cannot be judged: no run measured it"},
};

START_TEST(each_card_is_held_to_limits_over_all_its_runs)
{
	ck_assert_int_eq(mkdir("runs", 0700), 0);
	save_runs("runs/check", "cool", 1, "gpus=2 host=1 temp=60", "check -t random,int");
	save_runs("runs/check", "warm", 1, "gpus=2 host=2 temp=68 1/temp=72",
		  "check -t random,int");
	save_runs("runs/bench", "cool", 1, "gpus=2 host=1 temp=60", "bench -t h2d");
	save_runs("runs/bench", "warm", 1, "gpus=2 host=2 temp=60", "bench -t h2d");

	const struct run run = fleet(limits[_i][0]);

	assert_code(&run, limits[_i][1]);
	assert_contains(text_at(run.json, "reason"), limits[_i][2]);
	assert_status(run_program("", "compare runs/check runs/bench %s", limits[_i][0]), 64);
}
END_TEST

START_TEST(strict_and_unknown_failures_stay_failures)
{
	save_runs("runs", "node", 1, "ecc-history=1", "check --strict");
	assert_status(fleet(""), 1);
	edit_file("runs/node-0.json", "s/\"ecc-history\"/\"of-a-later-release\"/");
	assert_status(fleet(""), 1);
}
END_TEST

#define DOCTOR "doctor --duration 0.1"

START_TEST(what_only_the_doctors_own_verdict_says_counts)
{
	save_runs("runs", "node", 1, "ecc-history=1", DOCTOR " --strict");
	assert_status(fleet(""), 1);
	assert_status(
		run_program("", "report runs/node-0.json --require 'temperature<=10' -o held.json"),
		1);

	const struct run run = run_program("", "compare runs held.json -f json");

	assert_code(&run, "limit");
}
END_TEST

START_TEST(a_gpu_that_doctor_spared_is_not_lost)
{
	save_runs("runs", "node", 1, "gpus=2 1/remap=failed", DOCTOR);

	const struct run run = fleet("");

	assert_code(&run, "remap");
	assert_lacks(run.out, "\"missing\"");
}
END_TEST

START_TEST(a_link_that_was_only_read_idle_is_not_odd)
{
	save_runs("runs", "node", 1, "gpus=3 1/link-shown=1", "bench -t h2d --passes 1");

	const struct run run = fleet("");

	assert_code(&run, NULL);
	ck_assert_uint_eq(count_at(run.json, "comparison.cards.1.link_generation"), 4);
}
END_TEST

START_TEST(silent_hosts_and_broken_files_are_named)
{
	save_host("Node1.example.org", 1, "");
	save_host("node2", 2, "");

	struct run run = fleet("--expect-hosts node1,node2.example.org");

	assert_code(&run, NULL);
	write_text("runs/node3.json", "{\"format\": \"gpumem");
	run = fleet("");
	assert_code(&run, "bad-file");
	ck_assert_uint_eq(count_at(run.json, "comparison.gpus"), 4);
	run = fleet("--expect-hosts node1.example.com,node2,node3,node3");
	assert_code(&run, "missing");
	ck_assert_uint_eq(length_at(run.json, "comparison.findings"), 3);
	ck_assert_str_eq(text_at(run.json, "comparison.findings.1.host"), "node3");
	run = run_shell("", "mkdir none; gpumemstress compare --fleet none --expect-hosts node9");
	assert_status(run, 1);
	assert_contains(run.out, "node9: it left no record");
}
END_TEST

START_TEST(redaction_leaves_no_host)
{
	save_host("secret1.example.org", 1, "");
	save_host("secret2", 2, "1/speed=0.5");
	write_text("runs/secret3.json", "");
	assert_status(run_shell("", "mkdir -p more/secret5 secret6; touch more/secret5/run.json"),
		      0);
	assert_status(
		run_program(
			"",
			"compare --fleet runs/*.json more secret6 --expect-hosts=secret1,secret4 "
			"-o fleet.json"),
		1);

	struct run run = run_program("", "report fleet.json --redact -f json");
	const char *uuid = text_at(load_json("fleet.json"), "comparison.findings.1.uuid");

	assert_lacks(run.out, "secret");
	assert_lacks(run.out, uuid);
	assert_lacks(run.out, text_at(load_json("fleet.json"), "comparison.cards.0.serial"));
	write_text("public.json", run.out);
	ck_assert_str_eq(run_program("", "report public.json --redact -f json").out,
			 read_text("public.json"));
	run = run_program("", "compare runs/secret1* runs/secret2* --redact -f json");
	assert_lacks(run.out, "secret");
}
END_TEST

START_TEST(every_gpu_has_a_row_and_every_figure_a_picture)
{
	static const char *const formats[] = {"text", "markdown", "html", "csv"};

	save_runs("runs", "<b>", 1, "gpus=3 noise=0.5 1/speed=0.5 2/temp=70", "check");

	const json_t *gpu = at(load_json("runs/<b>-0.json"), "gpus.0");
	const struct run run = fleet("-o all.html -o all.csv");

	ck_assert_uint_eq(length_at(run.json, "comparison.cards"), 3);
	ck_assert_str_eq(text_at(run.json, "comparison.cards.1.state"), "slow");
	ck_assert_str_eq(text_at(run.json, "comparison.cards.2.codes.0"), "thermal");
	ck_assert_double_eq(number_at(run.json, "comparison.cards.0.verify_gbps"),
			    number_at(gpu, "results.verify.gbps.median"));
	for (size_t i = 0; i < ARRAY_LENGTH(formats); i++) {
		const char *plain = run_program("", "compare --fleet runs -f %s", formats[i]).out;
		const char *hidden =
			run_program("", "compare --fleet runs --redact -f %s", formats[i]).out;

		assert_contains(plain, text_at(gpu, "serial"));
		assert_contains(plain, text_at(gpu, "pci"));
		assert_lacks(hidden, text_at(gpu, "serial"));
		assert_lacks(hidden, text_at(gpu, "uuid"));
		assert_lacks(hidden, "&lt;b");
	}
	assert_contains(read_text("all.html"), "<p>&lt;b&gt; GPU 2: 70</p>");
	ck_assert_uint_eq(
		strtoul(run_shell("", "grep -c 'figure class=.spread' all.html").out, NULL, 10),
		length_at(run.json, "comparison.models.0.rates") +
			length_at(run.json, "comparison.models.0.readings"));
	ck_assert_str_eq(run_shell("", "grep -c ^gpu, all.csv").out, "3\n");
	assert_contains(read_text("all.csv"), ",source,name,unit,cards,median,min,max,slow_limit,");
}
END_TEST

START_TEST(a_terminal_lists_only_the_bad_ones_of_many)
{
	for (int host = 1; host <= 3; host++)
		save_runs("runs", kept("node%d", host), 1,
			  kept("gpus=11 host=%d %s", host, host == 2 ? "3/speed=0.5" : ""),
			  "check -t copy,int");

	const struct run run = run_program("", "compare --fleet runs");

	assert_contains(run.out, "32 more GPUs");
	assert_contains(run.out, "\n  node2 ");
	assert_lacks(run.out, "node1");
}
END_TEST

TEST_MAIN(ONCE(every_gpu_has_a_row_and_every_figure_a_picture),
	  ONCE(a_terminal_lists_only_the_bad_ones_of_many), EACH(the_odd_one_is_named, odd_hosts),
	  EACH(odd_readings_and_drift_warn, odd_readings),
	  EACH(every_rate_and_its_lack_is_judged, odd_runs),
	  {a_fleet_that_tested_little_says_so, 2},
	  EACH(half_a_fleet_or_more_can_be_slow, slow_shares),
	  EACH(a_later_record_that_lost_a_gpu_is_named, later_runs),
	  ONCE(a_gpu_that_came_back_or_was_hidden_on_purpose_is_not_lost),
	  ONCE(slow_cards_do_not_hide_each_other), ONCE(a_later_pass_excuses_busy_but_no_fault),
	  EACH(each_card_is_held_to_limits_over_all_its_runs, limits),
	  ONCE(strict_and_unknown_failures_stay_failures),
	  ONCE(what_only_the_doctors_own_verdict_says_counts),
	  ONCE(a_gpu_that_doctor_spared_is_not_lost),
	  ONCE(a_link_that_was_only_read_idle_is_not_odd),
	  ONCE(silent_hosts_and_broken_files_are_named), ONCE(redaction_leaves_no_host))
