/* Chooses the programs of a search: those that are safe to run and worth running. */
#include "generator/chain_match.h"
#include "generator/family.h"
#include "generator/generate.h"
#include "reference/pattern.h"

/* Only one program in this many may have the chain of a common family. */
enum { PLAIN_EVERY = 8 };

static bool has_avoided_family(const struct program *program, bool avoids_common)
{
	for (const struct family *family = family_after(NULL); family;
	     family = family_after(family))
		if ((family_breaks_compiler(family) || family->bystanders ||
		     (avoids_common && family->common)) &&
		    family_has_chain(family, program))
			return true;
	return false;
}

/*
 * Where one reads the other, the compiler merges them into an instruction that the GPU does not
 * have. A reduction can connect any two instructions, so a program must not have both at all.
 */
static bool may_fault_gpu(const struct program *program)
{
	return program_has_link(program, "max.ftz.NaN.*") &&
	       program_has_link(program, BF16_ARITHMETIC);
}

/* If PTX leaves all its outputs open, a program is right even when it does not run. */
static bool can_be_checked(const struct program *program)
{
	struct program_results results;

	program_evaluate(program, &results);
	return results_checked(&results) > 0;
}

void program_of_search(uint64_t seed, uint64_t number, struct program_target target,
		       struct program *program)
{
	uint64_t state = scramble(scramble(seed) + number);

	do
		program_generate(random_next(&state), FEATURES_ALL, target, program);
	while (may_fault_gpu(program) || has_avoided_family(program, number % PLAIN_EVERY != 0) ||
	       !can_be_checked(program));
}
