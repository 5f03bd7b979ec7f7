/* The readers of fat binaries, cubins and PTX. */
#include <stdlib.h>

#include "capture/code/gpu_code.h"
#include "capture/made_code.h"
#include "support/program.h"

static struct contents owned(struct contents contents)
{
	keep(contents.bytes);
	return contents;
}

static struct contents text_of(const char *text)
{
	return (struct contents){kept("%s", text), strlen(text)};
}

static void close_code(void *code)
{
	gpu_code_close(code);
	free(code);
}

static const struct gpu_code *opened(struct contents image, uint64_t architecture)
{
	struct gpu_code *code = malloc(sizeof(*code));
	struct error error = {0};

	ck_assert_msg(gpu_code_open((struct byte_view){image.bytes, image.size}, architecture, code,
				    &error),
		      "%s", error.reason);
	at_case_end(close_code, code);
	return code;
}

/* Such as "0+1 16+20 | printf | factors". */
static const char *facts_of(const struct gpu_code *code, const char *name)
{
	struct kernel_facts facts;
	char *text = NULL;

	if (!gpu_code_kernel(code, name, &facts))
		return "none";
	LIST_EACH(const struct parameter_place, place, facts.layout)
		text_append(&text, "%u+%u ", (unsigned int)place->offset,
			    (unsigned int)place->size);
	text_append(&text, "|");
	for (size_t i = 0; i < ARRAY_LENGTH(kernel_use_names); i++)
		if (facts.uses >> i & 1)
			text_append(&text, " %s", kernel_use_names[i]);
	text_append(&text, " |");
	LIST_EACH(char *const, variable, facts.variables)
		text_append(&text, " %s", *variable);
	kernel_facts_free(&facts);
	return keep(text);
}

START_TEST(ptx_gives_its_parameters_variables_and_calls)
{
	const struct gpu_code *code = opened(text_of(made_ptx), 90);

	ck_assert_str_eq(facts_of(code, "plain"), "0+1 16+20 40+8 | | factors first second");
	ck_assert_str_eq(facts_of(code, "caller"), "| printf textures | factors first second");
	ck_assert_str_eq(facts_of(code, "say"), "none");
	ck_assert_ptr_null(code->toolkit);
}
END_TEST

START_TEST(a_cubin_gives_the_same_and_its_origin)
{
	const struct gpu_code *code = opened(owned(made_cubin()), 90);

	ck_assert_str_eq(facts_of(code, "plain"), "0+1 16+20 40+8 | | counter");
	ck_assert_str_eq(facts_of(code, "caller"), "| heap textures function-pointers | counter");
	ck_assert_str_eq(facts_of(code, "plai"), "none");
	ck_assert_str_eq(code->toolkit, "12.4");
	ck_assert_str_eq(code->ptx, ".version 8.0\n.target sm_90\n");
}
END_TEST

static const uint64_t packings[] = {0, MADE_LZ4, MADE_ZSTD};

START_TEST(a_fat_binary_is_unpacked)
{
	const struct contents cubin = owned(made_cubin());
	const struct made_entry entries[] = {{FATBIN_CUBIN, 90, packings[_i], cubin},
					     {FATBIN_PTX, 80, packings[_i], text_of(made_ptx)}};
	const struct contents image = owned(made_fatbin(entries, 2));
	struct gpu_code none;
	struct error error = {0};

	ck_assert_mem_eq(opened(image, 90)->cubin.bytes, cubin.bytes, cubin.size);
	ck_assert_str_eq(opened(image, 90)->ptx, made_ptx);
	ck_assert_ptr_null(opened(image, 100)->cubin.bytes);
	ck_assert(!gpu_code_open((struct byte_view){image.bytes, image.size}, 75, &none, &error));
	ck_assert_str_eq(error.reason, "the fat binary has no code for sm_75");
	gpu_code_close(&none);
}
END_TEST

static const struct {
	uint64_t architecture;
	const char *cubin, *ptx;
} choices[] = {
	{75, "", "70"},	  {80, "80", "70"},	 {89, "86", "70"}, {90, "90a", "90a"},
	{91, "90", "70"}, {103, "100f", "100f"}, {120, "", "70"},  {60, "", ""},
};

START_TEST(the_entry_is_the_one_that_the_driver_would_take)
{
	const struct made_entry made[] = {
		{FATBIN_CUBIN, 86, 0, text_of("86")},
		{FATBIN_CUBIN, 80, 0, text_of("80")},
		{FATBIN_CUBIN, 90, 0, text_of("90")},
		{FATBIN_CUBIN, 90, MADE_SPECIFIC, text_of("90a")},
		{FATBIN_CUBIN, 100, MADE_FAMILY, text_of("100f")},
		{FATBIN_PTX, 70, 0, text_of("70")},
		{FATBIN_PTX, 90, MADE_SPECIFIC, text_of("90a")},
		{FATBIN_PTX, 100, MADE_FAMILY, text_of("100f")},
	};
	const struct contents image = owned(made_fatbin(made, ARRAY_LENGTH(made)));
	fatbin_entries entries = {0};

	ck_assert(fatbin_list((struct byte_view){image.bytes, image.size}, &entries,
			      &(struct error){0}));
	keep(entries.items);

	const struct fatbin_entry *cubin =
		fatbin_choose(&entries, FATBIN_CUBIN, choices[_i].architecture);
	const struct fatbin_entry *ptx =
		fatbin_choose(&entries, FATBIN_PTX, choices[_i].architecture);

	ck_assert_str_eq(cubin ? cubin->payload.bytes : "", choices[_i].cubin);
	ck_assert_str_eq(ptx ? ptx->payload.bytes : "", choices[_i].ptx);
}
END_TEST

/* Empty if there is no ptxas, and then the case is skipped. */
static struct contents assembled(const char *arguments)
{
	const char *ptxas = text_or(getenv("PTXAS"), "");
	struct contents cubin = {0};

	if (!ptxas[0]) {
		skip_case("there is no ptxas");
		return cubin;
	}
	assert_status(run_shell("", "'%s' -arch sm_75 -o k.cubin %s", ptxas, arguments), 0);
	ck_assert(file_read("k.cubin", UINT32_MAX, &cubin, &(struct error){0}));
	return owned(cubin);
}

START_TEST(a_real_cubin_agrees_with_its_ptx)
{
	const char *path = source_path("tests/capture/kernels.ptx");
	const struct contents cubin = assembled(kept("'%s'", path));

	if (!cubin.bytes)
		return;

	const struct gpu_code *code = opened(cubin, 75);
	const struct gpu_code *ptx = opened(text_of(read_text(path)), 75);

	ck_assert_str_eq(facts_of(ptx, "add_struct"), "0+1 8+40 | | factors calls target");
	assert_contains(facts_of(code, "add_struct"), "0+1 8+40 | | ");
	assert_contains(facts_of(code, "use_variables"), " factors");
	assert_contains(facts_of(code, "use_variables"), " target");
	assert_contains(run_shell("", "'%s' --version", getenv("PTXAS")).out, code->toolkit);
}
END_TEST

static const char lined_ptx[] =
	".version 7.8\n.target sm_75\n.address_size 64\n"
	".visible .entry first(.param .u64 out)\n{\n.reg .b64 %d;\n.loc 1 3 0\n.loc 1 4 1\n"
	"ld.param.u64 %d, [out]; // not the } of the function\n"
	".loc 1 5 1\nst.global.u64 [%d], %d;\nret;\n}\n"
	".visible .entry second(.param .u64 out)\n{\n.reg .b64 %d; .reg .b32 %r<3>;\n.loc 1 20 0\n"
	".loc 1 21 1\nld.param.u64 %d, [out];\nld.global.u32 %r0, [%d];\n"
	".loc 1 22 1\nmov.b32 %r1, %r0;\n"
	".loc 1 23 1\n.loc 2 900 1, function_name name, inlined_at 1 23 1\nbrev.b32 %r2, %r1;\n"
	".loc 1 300 1\nst.global.u32 [%d], %r2;\nret;\n}\n"
	".file 1 \"/src/my kernels.py\"\n.file 2 \"/lib/bits.py\"\n"
	".section .debug_str\n{\nname:\n.b8 102,0\n}\n";

START_TEST(a_real_cubin_gets_its_source_lines_back)
{
	write_text("k.ptx", lined_ptx);

	const struct contents cubin = assembled("-lineinfo k.ptx");

	if (!cubin.bytes)
		return;

	const struct gpu_code *code = opened(cubin, 75);

	assert_contains(code->ptx, ".loc 1 5 0\nst.global.u64");
	assert_contains(code->ptx, ".loc 1 20 0\n.loc 1 21 0\nld.param");
	assert_contains(code->ptx, ".loc 1 0 0\nmov.b32");
	assert_contains(code->ptx, ".loc 1 23 0\nbrev.b32");
	assert_contains(code->ptx, ".loc 1 300 0\nst.global.u32");
	assert_contains(code->ptx, ".file 1 \"/src/my kernels.py\"");

	/* Damage to any byte of the tables may change the lines, but never a statement. */
	for (uint64_t i = 0; i < code->sections.section_count; i++) {
		const struct elf_section *section = &code->sections.sections[i];

		for (uint64_t at = 0;
		     strstr(section->name, "debug_line") && at < 8 * section->contents.size; at++) {
			char *byte = cubin.bytes + section->header.sh_offset + at / 8;

			*byte = (char)(*byte ^ 1 << at % 8);
			assert_contains(opened(cubin, 75)->ptx, "\nbrev.b32 %r2, %r1;\n");
			*byte = (char)(*byte ^ 1 << at % 8);
		}
	}
}
END_TEST

START_TEST(names_become_readable)
{
	char *long_name = text_copy("_Z1kI");

	for (int i = 0; i < 200; i++)
		text_append(&long_name, "Li%dE", 1000 + i);
	ck_assert_str_eq(keep(readable_name("_ZN2at5scaleILi3EEEvPiPKi")), "at::scale<3>");
	ck_assert_str_eq(keep(readable_name("triton_poi_0")), "triton_poi_0");
	ck_assert_str_eq(keep(readable_name("_Z999x")), "_Z999x");
	long_name = keep(readable_name(kept("%sEvv", (char *)keep(long_name))));
	assert_contains(long_name, ", 1199>");
}
END_TEST

TEST_MAIN(ONCE(ptx_gives_its_parameters_variables_and_calls),
	  ONCE(a_cubin_gives_the_same_and_its_origin), EACH(a_fat_binary_is_unpacked, packings),
	  EACH(the_entry_is_the_one_that_the_driver_would_take, choices),
	  ONCE(a_real_cubin_agrees_with_its_ptx), ONCE(a_real_cubin_gets_its_source_lines_back),
	  ONCE(names_become_readable))
