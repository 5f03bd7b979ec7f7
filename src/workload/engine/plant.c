#include "workload/engine/plant.h"

#include <inttypes.h>

#include "kernel/catalog.h"

void pass_plant(struct pass *pass, const struct region *region)
{
	pass->planted_offset =
		region->offset + pass_random(pass) % (region->bytes / WORD_BYTES) * WORD_BYTES;
	pass->planted_flip = UINT64_C(1) << pass_random(pass) % WORD_BITS;
}

static bool flip_bits(struct pass *pass, uint64_t offset, uint64_t flip)
{
	const struct sweep sweep = {&kernel_toggle, offset, offset, WORD_BYTES, .flip = flip};

	return pass_run_uncounted(pass, &sweep);
}

static bool inject(struct pass *pass, const struct step *step)
{
	struct session *session = pass->session;

	for (uint64_t i = 0; i < session->job->injections.count; i++) {
		const struct injection *injection = &session->job->injections.items[i];

		if (session->injections_made >> i & 1 || injection->pass != pass->params.number ||
		    !(region_has(step->checks, injection->offset) ||
		      region_has(step->compared, injection->offset)))
			continue;
		if (!flip_bits(pass, injection->offset, UINT64_C(1) << injection->bit))
			return false;
		session->injections_made |= UINT64_C(1) << i;
	}
	return true;
}

bool plant_before(struct pass *pass, const struct step *step)
{
	if (pass->planted_flip)
		return flip_bits(pass, pass->planted_offset, pass->planted_flip);
	return pass->is_experiment || pass->params.is_silent || inject(pass, step);
}

uint64_t plant_after(struct pass *pass, struct outcome *outcome)
{
	const uint64_t flip = pass->planted_flip;

	if (!flip)
		return UNKNOWN;
	pass->planted_flip = 0;
	/* If the planted fault cannot be told from real ones, leave those for later tests. */
	if (!outcome_remove(outcome, pass->planted_offset, flip) ||
	    (outcome->bad_words > 0 && outcome->found_count == 0)) {
		pass_lose_proof(pass, "a test kernel failed its self-test: it misreported an error "
				      "that was planted for it");
		*outcome = (struct outcome){.seconds = outcome->seconds};
	}
	return pass->planted_offset;
}

void injections_check(struct session *session)
{
	note_list *problems = &session->record->problems;

	for (uint64_t i = 0; i < session->job->injections.count; i++) {
		const struct injection *injection = &session->job->injections.items[i];

		if (!(session->injections_made >> i & 1))
			notes_add(problems, CODE_NO_PROOF,
				  "the fault for --inject 0x%" PRIx64 ":%" PRIu64 ":%" PRIu64
				  " was never made: no test checked that word in that pass",
				  injection->offset, injection->bit, injection->pass);
		else if (session->record->faults.bad_words == 0)
			notes_add(problems, CODE_NO_PROOF, "an injected fault was not found");
	}
}
