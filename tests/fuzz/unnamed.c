/*
 * Lists the findings of a saved search that this build's families do not explain, each with a draft
 * of its row. doc/fuzz.md describes the steps of naming a family.
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "generator/family.h"
#include "generator/notation.h"
#include "generator/operation.h"
#include "record/load.h"

static const struct family *family_of(const struct fuzz_case *one, const struct program *program)
{
	const struct fuzz_mismatch *seen = one->mismatch;

	if (!seen)
		return family_find(program, NULL);
	return family_find(program, &(struct wrong_value){true, (unsigned int)seen->output,
							  (unsigned int)seen->thread,
							  seen->expected, seen->actual});
}

static void print_draft(const struct fuzz_case *one, const struct program *program)
{
	const struct fuzz_mismatch seen =
		one->mismatch ? *one->mismatch : (struct fuzz_mismatch){0};
	char *levels = levels_text(&one->levels);
	const char *separator = "";

	printf("\t/* program %" PRIu64 ", wrong at %s in thread %" PRIu64 " */\n"
	       "\t{\"NAME\", \"SYMPTOM\", \"RULE\",\n\t \"%s\",\n\t %#" PRIx64 ", %#" PRIx64 ", {",
	       one->program, levels, seen.thread, one->source, seen.expected, seen.actual);
	for (const struct instruction *in = program->code; in < program->code + program->length;
	     in++) {
		char spelling[OPCODE_BYTES];

		if (instruction_is(in, OP_FLOW))
			continue;
		opcode_spell(&in->code, spelling);
		printf("%s\"%s%s\"", separator, in->guard ? "@" : "", spelling);
		separator = ", ";
	}
	printf("}%s},\n", one->mismatch ? ", any_value" : "");
	free(levels);
}

/* Returns how many of its cases have no name. */
static uint64_t list_cases(const struct fuzz_finding *finding, struct error *error)
{
	uint64_t unnamed = 0;

	printf("%s: %" PRIu64 " hit%s%s\n", finding->family, finding->hits, plural(finding->hits),
	       finding->unconfirmed ? ", unconfirmed" : "");
	LIST_EACH(const struct fuzz_case, one, finding->cases) {
		struct program program;

		if (!program_parse(text_or(one->source, ""), &program, error))
			continue;

		const struct family *family = family_of(one, &program);

		if (family)
			printf("\tprogram %" PRIu64 " is %s\n", one->program, family->name);
		else
			print_draft(one, &program);
		unnamed += !family;
	}
	return finding->cases.count > 0 ? unnamed : 1;
}

int main(int argc, char **argv)
{
	struct error error = {0};
	struct record record;
	uint64_t unnamed = 0;

	if (argc != 2) {
		(void)fputs("usage: unnamed RECORD\n", stderr);
		return 2;
	}
	schema_init(&record_schema, &record);
	if (record_load(argv[1], &record, &error))
		LIST_EACH(const struct gpu_record, gpu, record.gpus)
			for (uint64_t i = 0; gpu->fuzz && i < gpu->fuzz->findings.count; i++)
				if (!gpu->fuzz->findings.items[i].known)
					unnamed +=
						list_cases(&gpu->fuzz->findings.items[i], &error);
	schema_clear(&record_schema, &record);
	if (error.code != CODE_NONE) {
		(void)fprintf(stderr, "unnamed: %s\n", error.reason);
		return 2;
	}
	return unnamed > 0;
}
