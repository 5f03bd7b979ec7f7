/* probe --ptxas, with a stand-in; and the installed ptxas, if any, short of running its code. */
#include <stdlib.h>

#include "kernel/ptx_text.h"
#include "support/program.h"
#include "workload/probe/probe.h"
#include "workload/probe/rewrite.h"
#include "workload/replay/hash.h"
#include "workload/replay/ptxas.h"

#define KERNEL "gpus.0.probes.kernels.0."

static struct run probe(const char *behaviour)
{
	return run_shell("",
			 "PTXAS_DOES=%s PATH='%s':$PATH gpumemstress probe -f json --passes 2 "
			 "-t const-negate --ptxas fake-ptxas.sh",
			 behaviour, source_path("tests/probe"));
}

START_TEST(ptxas_adds_four_levels_for_each_target)
{
	const struct run run = probe("");

	assert_code(&run, NULL);
	ck_assert_str_eq(text_at(run.json, "gpus.0.probes.ptxas_version"), "1.2.3");
	ck_assert_uint_eq(length_at(run.json, KERNEL "builds"), 18);
	ck_assert_str_eq(text_at(run.json, KERNEL "builds.13.compiler"), "ptxas");
	assert_contains(text_at(run.json, KERNEL "builds.13.log.0"), "-arch=sm_80 -O3");
}
END_TEST

static const char *const problems[][3] = {
	{"lose-sign", "wrong-data", "compiled wrongly by ptxas; the highest safe level is 1"},
	{"refuse", "bad-file", "refused as ptxas sm_50 -O0: ptxas fatal"},
	{"crash", "bad-file", "ended by signal 11"},
	{"killed", "worker-died", "the host may be out of memory"},
	{"nothing", "bad-file", "wrote no cubin"},
	{"real-code", "bad-file", "cannot load this code (error 209)"},
};

START_TEST(trouble_with_ptxas_is_not_the_drivers)
{
	const struct run run = probe(problems[_i][0]);

	assert_code(&run, problems[_i][1]);
	assert_contains(text_at(run.json, "reason"), problems[_i][2]);
}
END_TEST

START_TEST(another_program_is_no_ptxas)
{
	const struct run run = run_program("", "probe -f json --ptxas true");

	assert_code(&run, "bad-file");
	assert_contains(text_at(run.json, "reason"), "does not answer --version as ptxas does");
}
END_TEST

static struct contents assemble(const char *ptx, uint64_t level)
{
	struct error error = {0};
	struct ptxas_result result;

	ck_assert(ptxas_compile(getenv("PTXAS"), ptx, "sm_80", level, &result, &error));
	ck_assert_msg(result.cubin.bytes, "%s",
		      result.log.count > 0 ? result.log.items[0] : "no log");
	texts_free(&result.log);
	keep(result.cubin.bytes);
	return result.cubin;
}

START_TEST(the_hash_of_real_code_follows_the_code_alone)
{
	const char *ptx = probe_wrap_loop.ptx;
	const struct contents plain = assemble(ptx, 0);
	const struct contents optimised = assemble(ptx, 3);
	const struct contents retargeted = assemble(keep(ptx_retargeted(ptx, 80, 11000)), 3);
	const char *hash = keep(hash_of_code(&optimised));

	ck_assert_str_ne(hash, keep(hash_of_code(&plain)));
	ck_assert_str_eq(hash, keep(hash_of_code(&retargeted)));
	for (uint64_t size = 0; size < optimised.size / 2; size += 61)
		ck_assert_ptr_null(hash_of_code(&(struct contents){optimised.bytes, size}));
}
END_TEST

/* As nvcc, its headers and Triton write them. */
START_TEST(every_form_of_float_atomic_becomes_valid_ptx)
{
	const char *exact = keep(ptx_with_integer_sums(
		".version 8.1\n.target sm_80\n.address_size 64\n.shared .f64 s;\n"
		".entry k(.param .u64 x) {\n.reg .pred %p; .reg .b16 %h; .reg .b32 %r; .reg .f32 "
		"%f;\n"
		".reg .f64 %d; .reg .b64 %x;\nld.param.u64 %x, [x];\n"
		"$L__BB0_1: atom.global.add.f32 %f, [%x+-4], 0f3F800000;\n"
		"@!%p atom.shared::cta.add.f64 %d, [s], %d;\n"
		"{ atom.add.noftz.f16 %h,[%x],%h; }\n"
		"@%p atom.global.gpu.acq_rel.add.noftz.f16x2 %r, [ %x + 0 ], %r;\n"
		"red.global.add.v2.f32 [%x+8], {%f, %f};\n"
		"red.add.f64 [%x], -1.5;\nret;\n}\n"));

	assert_lacks(exact, "add.f");
	assert_lacks(exact, "noftz");
	assert_contains(exact, "[%x+12]");
	(void)assemble(exact, 3);
}
END_TEST

int main(void)
{
	const struct test_case cases[] = {
		ONCE(ptxas_adds_four_levels_for_each_target),
		EACH(trouble_with_ptxas_is_not_the_drivers, problems),
		ONCE(another_program_is_no_ptxas),
		ONCE(the_hash_of_real_code_follows_the_code_alone),
		ONCE(every_form_of_float_atomic_becomes_valid_ptx),
	};
	const bool has_ptxas = text_or(getenv("PTXAS"), "")[0];

	return run_cases(__FILE__, cases, ARRAY_LENGTH(cases) - (has_ptxas ? 0 : 2));
}
