/*
 * How often the fixed and the generated tests find faults that need a range of operands, or the
 * instruction before. Both get the same virtual time on the GPU. Writes conditional-faults.md.
 */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/text.h"
#include "reference/pattern.h"
#include "support/program.h"
#include "workload/generated/producer.h"

#define MACHINE "mem=64K "
#define FIXED "-t compute --level standard"
#define GENERATED "-t generated"

enum { DRAWS = 16, SMS = 4, CALIBRATING_PASSES = 8, WIDEST_RANGE = 6, NARROWEST_RANGE = 14 };

/* The unit's instructions in the PTX manual up to sm_80, whether or not a test has them. */
static const struct sim_unit {
	const char *name;
	const char *opcodes;
} units[] = {
	{"int", "add,sub,mul,mad,mul24,mad24,sad,div,rem,abs,neg,min,max,popc,clz,bfind,brev,bfe,"
		"bfi,dp4a,dp2a,and,or,xor,not,cnot,lop3,shf,shl,shr,prmt,cvt"},
	{"fp32", "add,sub,mul,fma,div,abs,neg,min,max,rcp,sqrt,copysign,cvt"},
	{"fp64", "add,sub,mul,fma,div,abs,neg,min,max,rcp,sqrt,copysign,cvt"},
	{"fp16", "add,sub,mul,fma,abs,neg,min,max,cvt"},
	{"sfu", "rcp,sqrt,rsqrt,sin,cos,lg2,ex2,tanh,div"},
};

static const char *range_fault(const struct sim_unit *unit, uint64_t *random)
{
	const uint64_t power =
		WIDEST_RANGE + random_next(random) % (NARROWEST_RANGE - WIDEST_RANGE + 1);
	const uint64_t width = UINT64_C(1) << (32 - power);
	const uint64_t low = random_next(random) % ((UINT64_C(1) << 32) - width);

	(void)unit;
	return kept("%" PRIu64 ":%" PRIu64, low, low + width - 1);
}

static const char *after_fault(const struct sim_unit *unit, uint64_t *random)
{
	text_list opcodes = {0};

	ck_assert(texts_split(&opcodes, unit->opcodes));

	const char *first = opcodes.items[random_next(random) % opcodes.count];
	const char *fault =
		kept("%s:%s", first, opcodes.items[random_next(random) % opcodes.count]);

	texts_free(&opcodes);
	return fault;
}

static const struct kind {
	const char *setting;
	const char *(*condition)(const struct sim_unit *unit, uint64_t *random);
} kinds[] = {{"bad-range", range_fault}, {"bad-after", after_fault}};

/* Of all launches of a healthy run, the memory's included. */
static double virtual_nanoseconds(const char *tests, int passes)
{
	const struct run run =
		run_shell(MACHINE "times=times",
			  "rm -f times; gpumemstress check %s --passes %d --seed 1 >&2 && "
			  "awk '{sum += $2} END {print sum}' times",
			  tests, passes);

	assert_status(run, 0);
	return strtod(run.out, NULL);
}

/* A fault is found if the run fails. Whatever it names must be right. */
static bool finds(const char *machine, const char *tests, int passes, uint64_t seed,
		  const char *unit, uint64_t sm)
{
	const struct run run = run_program(
		machine, "check %s --passes %d --stop-on-error --seed %" PRIu64 " -f json", tests,
		passes, seed);
	const json_t *diagnosis = at(run.json, "gpus.0.diagnosis");

	if (run.status == 0) {
		assert_code(&run, NULL);
		return false;
	}
	ck_assert_msg(run.status == 1 && json_is_object(diagnosis), "%s: %s", machine,
		      text_at(run.json, "reason"));
	ck_assert_msg(
		text_equal(text_at(diagnosis, "cause"), "arithmetic") &&
			(json_is_null(at(diagnosis, "sm")) || count_at(diagnosis, "sm") == sm) &&
			(json_is_null(at(diagnosis, "unit")) ||
			 text_equal(text_at(diagnosis, "unit"), unit)),
		"%s, %s: %s", machine, tests, text_at(run.json, "reason"));
	return true;
}

/* Returns how many faults the generated programs alone found. */
static int add_row(char **table, const struct kind *kind, const struct sim_unit *unit, int passes,
		   uint64_t *random)
{
	int found[2][2] = {{0}};

	for (int i = 0; i < DRAWS; i++) {
		const uint64_t seed = random_next(random) >> 32;
		const uint64_t sm = random_next(random) % SMS;
		const uint64_t bit = random_next(random) % 64;
		const char *machine =
			kept(MACHINE "%s=%" PRIu64 ":%s:%" PRIu64 ":%s", kind->setting, sm,
			     unit->name, bit, kind->condition(unit, random));
		const bool by_fixed = finds(machine, FIXED, 1, seed, unit->name, sm);

		found[by_fixed][finds(machine, GENERATED, passes, seed, unit->name, sm)]++;
	}
	text_append(table, "| `%s` | `%s` | %d | %d | %d | %d |\n", kind->setting, unit->name,
		    DRAWS, found[true][false] + found[true][true],
		    found[false][true] + found[true][true], DRAWS - found[false][false]);
	return found[false][true];
}

START_TEST(generated_programs_find_faults_that_the_fixed_tests_miss)
{
	const double fixed = virtual_nanoseconds(FIXED, 1);
	const double each = virtual_nanoseconds(GENERATED, CALIBRATING_PASSES) / CALIBRATING_PASSES;
	const int passes = (int)fmax(floor(fixed / each), 1);
	char *table =
		text_format("One pass of the fixed tests takes %.0f us, and %d of the generated "
			    "ones take %.0f us.\n\n"
			    "| fault | unit | planted | fixed | generated | either |\n"
			    "|---|---|--:|--:|--:|--:|\n",
			    fixed / 1e3, passes, passes * each / 1e3);
	int added = 0;
	uint64_t random = 1;

	for (size_t k = 0; k < ARRAY_LENGTH(kinds); k++)
		for (size_t u = 0; u < ARRAY_LENGTH(units); u++)
			added += add_row(&table, &kinds[k], &units[u], passes, &random);
	write_text(build_path("conditional-faults.md"), keep(table));
	ck_assert_msg(added > 0, "%s", table);
}
END_TEST

/* Most runs never meet so rare a fault. It comes back in some of the others, which then fail. */
START_TEST(a_wrong_answer_that_does_not_come_back_is_no_plain_pass)
{
	for (int seed = 0; seed < 200; seed++) {
		const struct run run =
			run_program(kept(MACHINE "seed=%d bad-alu=2:fp64:62:500000", seed),
				    "check -t generated --passes 4 --seed %d -f json", seed);

		if (count_at(run.json, "gpus.0.generated.discarded") == 0 || run.status == 1)
			continue;
		assert_code(&run, "unexplained");
		ck_assert_str_eq(text_at(run.json, "gpus.0.generated.discards.0.reason"),
				 "unexplained");
		return;
	}
	ck_abort_msg("no run met the fault");
}
END_TEST

/* The errors are too rare to come back within one program. */
START_TEST(rare_errors_follow_a_multiprocessor_from_program_to_program)
{
	const struct run run =
		run_program(MACHINE "bad-alu=2:fp64:62:2000000",
			    "check -t generated --passes 100000 --stop-on-error --seed 1 -f json");
	const json_t *sm = at(run.json, "gpus.0.diagnosis.sm");

	assert_code(&run, "wrong-data");
	ck_assert_str_eq(text_at(run.json, "gpus.0.generated.discards.0.reason"), "unexplained");
	ck_assert(json_is_null(sm) || json_integer_value(sm) == 2);
}
END_TEST

START_TEST(a_compiler_that_stands_still_costs_one_program_and_is_no_load)
{
	const struct run run = run_program(MACHINE "call-hang=nvPTXCompilerCompile@3",
					   "check -t generated -f json");

	assert_code(&run, NULL);
	ck_assert_str_eq(text_at(run.json, "gpus.0.generated.discards.0.reason"), "compiler-hang");
	ck_assert_uint_eq(count_at(run.json, "gpus.0.generated.discarded"), 1);
	ck_assert_double_lt(number_at(run.json, "gpus.0.load_seconds"), run.seconds - HANG_SECONDS);
}
END_TEST

START_TEST(a_run_that_ends_after_one_program_has_no_proof)
{
	const struct run run = run_program(MACHINE "call-hang=nvPTXCompilerCompile@2",
					   "check -t generated --duration 1 -f json");

	assert_code(&run, "no-proof");
}
END_TEST

/* The caller frees it. */
static char *full_size_ptx(uint64_t number, uint64_t level)
{
	struct long_program *program = allocate(1, sizeof(*program));
	struct recipe recipe;

	recipe_choose(&recipe, program_seed(1, number), MOST_SEGMENTS);
	long_program_build(program, &recipe);

	char *ptx = long_program_ptx(program, level);

	free(program);
	return ptx;
}

/* The family saturated-short-widened, with the hash's own conversion as its second link. */
START_TEST(no_known_chain_ends_in_the_hash)
{
	for (uint64_t i = 0; i < 500; i++) {
		char *ptx = full_size_ptx(i, 4);

		ck_assert_ptr_nonnull(strstr(ptx, "%word0, %out"));
		ck_assert_msg(!strstr(ptx, "cvt.sat.s16.s32 %out"), "program %" PRIu64, i);
		free(ptx);
	}
}
END_TEST

START_TEST(programs_of_full_size_assemble)
{
	static const char *const architectures[] = {"sm_75", "sm_80", "sm_90"};

	for (uint64_t i = 0; i < 24 && access(text_or(getenv("PTXAS"), ""), X_OK) == 0; i++) {
		const uint64_t level = i % 2 ? 0 : 3;

		write_text("long.ptx", keep(full_size_ptx(i, level)));

		const struct run run =
			run_shell("", "\"$PTXAS\" -O%" PRIu64 " -arch=%s -o long.cubin long.ptx",
				  level, architectures[i % ARRAY_LENGTH(architectures)]);

		assert_status(run, 0);
	}
}
END_TEST

TEST_MAIN(ONCE(generated_programs_find_faults_that_the_fixed_tests_miss),
	  ONCE(rare_errors_follow_a_multiprocessor_from_program_to_program),
	  ONCE(a_compiler_that_stands_still_costs_one_program_and_is_no_load),
	  ONCE(a_run_that_ends_after_one_program_has_no_proof),
	  ONCE(no_known_chain_ends_in_the_hash), ONCE(programs_of_full_size_assemble),
	  ONCE(a_wrong_answer_that_does_not_come_back_is_no_plain_pass))
