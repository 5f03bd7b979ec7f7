/* What the tests of probe --ptx have in common. */
#ifndef TESTS_PROBE_OWN_KERNEL_H
#define TESTS_PROBE_OWN_KERNEL_H

#include "support/beyond_cpu.h"
#include "support/program.h"

#define KERNEL "gpus.0.probes.kernels.0."
#define SCALE "--entry scale --block 32 --arg random:128:f32 --arg f32:0.7"
#define POKE "--entry poke --block 1 --arg random:13 --arg i64:"
#define TOTAL "--entry total --grid 64 --block 1 --arg random:256:f32 --arg zero:8"

static inline const char *kernels(void)
{
	return source_path("tests/probe/kernels.ptx");
}

static inline const char *kernels_beyond_the_cpu(void)
{
	assert_status(
		run_shell("", "sed 's/^{$/& %s/' '%s' >beyond.ptx", BEYOND_THE_CPU, kernels()), 0);
	return "beyond.ptx";
}

/* The card is small, since each kernel that goes wrong has it checked. */
static inline struct run probe_file(const char *file, const char *machine, const char *arguments)
{
	return run_program(kept("mem=96K l2=8K sms=2 capability=7:0 %s", machine),
			   "probe -f json --passes 2 --seed 1 --ptx '%s' %s", file, arguments);
}

static inline struct run probe(const char *machine, const char *arguments)
{
	return probe_file(kernels(), machine, arguments);
}

struct kind {
	const char *machine;
	const char *arguments;
	const char *code;
	const char *finding;
	const char *reason;
	enum { WITH_CPU, WITHOUT_CPU } reference;
};

static inline struct run assert_kind(const struct kind *kind)
{
	const struct run run =
		probe_file(kind->reference == WITH_CPU ? kernels() : kernels_beyond_the_cpu(),
			   kind->machine, kind->arguments);

	assert_contains(text_at(run.json, "reason"), kind->reason);
	assert_code(&run, kind->code);
	ck_assert_str_eq(text_at(run.json, KERNEL "finding"), kind->finding);
	return run;
}

#endif
