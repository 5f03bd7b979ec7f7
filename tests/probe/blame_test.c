/* Who is blamed for a user's kernel when the CPU's run does not tell the whole story. */
#include "analysis/compiler/cpu_outcome.h"
#include "analysis/verdict.h"
#include "support/program.h"

/* `fill` makes the indexes that `use` reads by. With one of them flipped, `use` overruns. */
static const char program[] =
	".version 7.0 .target sm_70 .address_size 64 .global .align 4 .u32 index;\n"
	".entry fill(.param .u64 a, .param .u64 b, .param .u64 c) { .reg .b32 %r;\n"
	"mov.u32 %r, 0; brev.b32 %r, %r; st.global.u32 [index], %r; ret; }\n"
	".entry use(.param .u64 a, .param .u64 b, .param .u64 c) { .reg .b32 %r; .reg .b64 %a;\n"
	"ld.param.u64 %a, [a]; ld.global.u32 %r, [index]; mad.wide.u32 %a, %r, 4, %a;\n"
	"st.global.u32 [%a+1020], 1; ret; }\n"
	".entry vague(.param .u64 a, .param .u64 b, .param .u64 c) { .reg .b32 %r; .reg .b64 %a;\n"
	"ld.param.u64 %a, [a]; mov.u32 %r, %nsmid; st.global.u32 [%a], %r; ret; }\n";

static const struct {
	const char *machine, *kernels, *culprit, *says;
} programs[] = {
	{"miscompile=2-4:brev:fill", "fill use", "driver", "since fill went wrong before it"},
	{"miscompile=2-4:mad.wide:use", "use", "unknown", "the CPU ran that launch with no"},
	{"", "vague", NULL, "\"outputs that PTX leaves unspecified\""},
};

START_TEST(a_kernel_is_not_blamed_for_what_a_compiler_did)
{
	write_text("k.ptx", program);

	const struct run run =
		run_program(kept("mem=96K l2=8K sms=2 capability=7:0 %s", programs[_i].machine),
			    "doctor -f json --seed 1 --duration 0.01 --passes 2 -- '%s' k.ptx %s",
			    build_path("tests/bin/launcher"), programs[_i].kernels);

	if (programs[_i].culprit)
		ck_assert_str_eq(text_at(run.json, "doctor.culprit"), programs[_i].culprit);
	else
		ck_assert(json_is_null(at(run.json, "doctor.culprit")));
	assert_contains(run.out, programs[_i].says);
}
END_TEST

/* A card that passed its check, and a kernel with one build. The CPU ran so many of ten blocks. */
static struct probe *add_kernel(struct gpu_record *gpu, uint64_t blocks_run)
{
	(void)schema_init(&gpu_record_schema, gpu);
	gpu->probes = schema_new(&probes_schema);
	gpu->probes->card_check = schema_new(&card_check_schema);
	*gpu->probes->card_check = (struct card_check){.complete = true, .verdict = VERDICT_PASS};

	struct probe *probe = schema_init(&probe_schema, LIST_ADD(gpu->probes->kernels));

	probe->file = text_copy("k.ptx");
	probe->cpu = schema_new(&cpu_run_schema);
	probe->cpu->blocks_run = blocks_run;
	probe->cpu->blocks_in_grid = 10;
	(void)schema_init(&probe_build_schema, LIST_ADD(probe->builds));
	return probe;
}

static const struct {
	uint64_t blocks_run;
	bool is_placed;
	enum culprit culprit;
} samples[] = {{10, false, CULPRIT_DRIVER}, {9, true, CULPRIT_DRIVER}, {9, false, CULPRIT_NONE}};

START_TEST(a_race_outside_the_sample_is_no_miscompile)
{
	struct gpu_record gpu;
	struct probe *probe = add_kernel(&gpu, samples[_i].blocks_run);
	const struct cpu_evidence evidence = evidence_of_planned(probe);

	probe->finding = PROBE_MISCOMPILED;
	probe->builds.items[0].cpu_runs = probe->builds.items[0].cpu_wrong_runs = 5;
	if (samples[_i].is_placed)
		(void)schema_init(&code_location_schema, LIST_ADD(probe->cpu->miscompiled));
	blame_by_cpu(probe, &evidence, CARD_CLEARED);
	ck_assert_int_eq(probe->culprit, samples[_i].culprit);
	schema_clear(&gpu_record_schema, &gpu);
}
END_TEST

static const struct {
	uint64_t xid, blocks_run;
	enum build_outcome outcome;
	bool search_stopped;
	enum verdict check;
	uint64_t notes;
} timeouts[] = {
	{109, 10, BUILD_WRONG, true, VERDICT_PASS, 0},
	{8, 10, BUILD_WRONG, true, VERDICT_PASS, 0},
	{62, 10, BUILD_WRONG, true, VERDICT_PASS, 1},
	{109, 10, BUILD_WRONG, true, VERDICT_INCONCLUSIVE, 1},
	{109, 10, BUILD_WRONG, false, VERDICT_PASS, 1},
	{109, 0, BUILD_STOPPED, false, VERDICT_PASS, 0},
	{109, 10, BUILD_STOPPED, false, VERDICT_PASS, 1},
};

START_TEST(a_kernel_that_need_not_end_explains_a_timeout)
{
	struct gpu_record gpu;
	struct probe *probe = add_kernel(&gpu, timeouts[_i].blocks_run);
	note_list notes = {0};

	probe->cpu->search_stopped = timeouts[_i].search_stopped;
	probe->builds.items[0].outcome = timeouts[_i].outcome;
	gpu.probes->card_check->verdict = timeouts[_i].check;
	LIST_ADD(gpu.health.xids)->code = timeouts[_i].xid;
	judge_xids(&gpu, &notes);
	ck_assert_uint_eq(notes.count, timeouts[_i].notes);
	notes_free(&notes);
	schema_clear(&gpu_record_schema, &gpu);
}
END_TEST

TEST_MAIN(EACH(a_kernel_is_not_blamed_for_what_a_compiler_did, programs),
	  EACH(a_race_outside_the_sample_is_no_miscompile, samples),
	  EACH(a_kernel_that_need_not_end_explains_a_timeout, timeouts))
