/*
 * The evaluator against the simulator: two independent readings of the PTX manual. Not for a real
 * GPU, whose compiler gets some of these programs wrong at every level.
 */
#include "generator/family.h"
#include "generator/ptx.h"
#include "generator/reduce.h"
#include "generator/samples.h"
#include "kernel/jit.h"
#include "support/device.h"

enum { OUTPUTS_AT = PROGRAM_MOST_INPUT_WORDS * WORD_BYTES, MOST_BLOCKS = 4, BATCH = 32 };

static struct device_under_test *open_newest(const char *faults)
{
	ck_assert_int_eq(setenv("GPUSIM", kept("capability=9:0 %s", faults), 1), 0);
	return open_device(MIB);
}

/* Gives the output words of all blocks. */
static uint64_t *launch(struct device_under_test *device, cuda_module module, size_t index,
			const struct program *program, const struct program_results *results,
			unsigned int blocks)
{
	const uint64_t block_words = program_output_words(program);
	uint64_t *words = allocate(PROGRAM_MOST_INPUT_WORDS + blocks * block_words, WORD_BYTES);
	cuda_address inputs = device->arena.chunks.items[0].address;
	cuda_address outputs = inputs + OUTPUTS_AT;
	struct gpu *gpu = &device->gpu;
	cuda_function function = NULL;

	program_fill_inputs(program, words);
	put_words(device, 0, words, program_input_words(program));
	for (unsigned int block = 0; block < blocks; block++)
		results_poison(results, words + block * block_words);
	put_words(device, OUTPUTS_AT, words, blocks * block_words);
	assert_call(device,
		    GPU_CALL(gpu, module_function, &function, module, kept(PROGRAM_ENTRY, index)) &&
			    GPU_CALL(gpu, launch, function, blocks, 1, 1, PROGRAM_THREADS, 1, 1, 0,
				     gpu->stream, (void *[]){&inputs, &outputs}, NULL) &&
			    arena_download(&device->arena, words, OUTPUTS_AT,
					   blocks * block_words * WORD_BYTES) &&
			    gpu_wait(gpu));
	return words;
}

static cuda_module load(struct device_under_test *device, const struct program *programs,
			size_t count, bool names_sm)
{
	char *ptx = programs_ptx(programs, count, names_sm);
	cuda_module module;
	text_list log = {0};

	assert_call(device, jit_load(&device->gpu, ptx, DEFAULT_JIT_LEVEL, &module, &log));
	ck_assert_msg(module, "%s", log.items[0]);
	texts_free(&log);
	free(ptx);
	return module;
}

static bool run_all(void *context, const struct program *programs, size_t count,
		    struct wrong_value *verdicts)
{
	struct device_under_test *device = context;
	cuda_module module = load(device, programs, count, false);

	for (size_t i = 0; i < count; i++) {
		struct program_results results;

		program_evaluate(&programs[i], &results);

		uint64_t *words = launch(device, module, i, &programs[i], &results, 1);

		verdicts[i] = results_check(&results, words);
		free(words);
	}
	return GPU_CALL(&device->gpu, module_unload, module);
}

static void assert_agreement(const struct program *programs, size_t count)
{
	struct device_under_test *device = open_newest("");

	for (size_t first = 0; first < count; first += BATCH) {
		struct wrong_value verdicts[BATCH] = {{0}};

		ck_assert(
			run_all(device, programs + first, smaller(BATCH, count - first), verdicts));
		for (size_t i = 0; i < BATCH; i++) {
			if (!verdicts[i].found)
				continue;

			struct program reduced = programs[first + i];

			ck_assert(program_reduce(&reduced, &verdicts[i], run_all, device));
			ck_abort_msg("%.3000s", program_report(&reduced, &verdicts[i], NULL));
		}
	}
}

START_TEST(they_agree_on_random_programs)
{
	assert_agreement(generated(0, 1000, FEATURES_ALL), 1000);
}
END_TEST

START_TEST(they_agree_on_every_opcode)
{
	const program_list programs = every_opcode();

	assert_agreement(programs.items, programs.count);
}
END_TEST

START_TEST(they_agree_on_the_probes)
{
	program_list probes = {0};

	for (const struct family *family = family_after(NULL); family;
	     family = family_after(family))
		*LIST_ADD(probes) = *parsed(family->probe);
	assert_agreement(keep(probes.items), probes.count);
}
END_TEST

START_TEST(each_block_has_its_own_outputs_and_names_its_multiprocessor)
{
	struct device_under_test *device = open_newest("");
	const struct program *program =
		parsed("r0 = edges 1; red.global.add.u32 r0, 0, 96; ld.global.u32 r1, 0; out r1");
	const uint64_t block_words = program_output_words(program);
	struct program_results results;
	uint64_t named = 0;

	program_evaluate(program, &results);

	const uint64_t *words = keep(
		launch(device, load(device, program, 1, true), 0, program, &results, MOST_BLOCKS));

	for (unsigned int block = 0; block < MOST_BLOCKS; block++, words += block_words) {
		ck_assert(!results_check(&results, words).found);
		ck_assert_uint_lt(words[block_words - 1], 4);
		named |= UINT64_C(1) << words[block_words - 1];
	}
	ck_assert_uint_gt(count_bits(named), 1);
}
END_TEST

/* Among them are those that known families have, and those that loops are made of. */
static const char *const opcodes[] = {
	"max", "bfi",	 "bfe",	 "neg",	 "lop3", "set",	 "shl",	  "cvt",	 "add",	     "subc",
	"and", "mad.hi", "setp", "prmt", "bra",	 "dp4a", "redux", "fma.rn.bf16", "add.s16x2"};

START_TEST(a_miscompiled_opcode_is_found_and_is_no_known_family)
{
	struct device_under_test *device = open_newest(kept("miscompile=1-4:%s", opcodes[_i]));
	unsigned int hits = 0;

	for (uint64_t seed = 0; hits < 6; seed++) {
		struct program program;
		struct wrong_value wrong;

		ck_assert_uint_lt(seed, 1000);
		program_generate(seed, FEATURES_ALL, NEWEST_TARGET, &program);
		ck_assert(run_all(device, &program, 1, &wrong));
		if (!wrong.found)
			continue;
		ck_assert(program_reduce(&program, &wrong, run_all, device));

		const char *report = keep(program_report(&program, &wrong, NULL));

		assert_contains(report, opcodes[_i]);
		ck_assert_msg(program_size(&program) <= 4, "%.3000s", report);
		ck_assert_msg(!family_find(&program, &wrong), "%.3000s", report);
		hits++;
	}
}
END_TEST

TEST_MAIN(ONCE(they_agree_on_random_programs), ONCE(they_agree_on_every_opcode),
	  ONCE(they_agree_on_the_probes),
	  ONCE(each_block_has_its_own_outputs_and_names_its_multiprocessor),
	  EACH(a_miscompiled_opcode_is_found_and_is_no_known_family, opcodes))
