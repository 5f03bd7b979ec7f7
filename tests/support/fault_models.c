#include "support/fault_models.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/number.h"
#include "base/text.h"
#include "reference/pattern.h"

#define MEMORY (128 * KIB)

const struct fault_model fault_models[] = {
	{"stuck bit", "stored-bit", "stuck=%a:%b:[0-1]", "random", .quick_finds_it = true},
	{"transition", "stored-bit", "transition=%a:%b:[0-1]", "random"},
	{"coupling", "stored-bit", "coupling=%a:%b:%a:%b(|:set|:clear)", "march,moving-inversions"},
	{"coupling, near", "stored-bit", "coupling=%a:%b:%n:%b(|:set|:clear)", "march,modulo-20"},
	{"weak cell", "stored-bit", "weak=%a:%b:{2-16}", "march,moving-inversions"},
	{"leaking cell", "retention", "retention=%a:%b:[0-1]:[60-100]", "retention"},
	{"ignored address line", "address-line", "alias=[3-16](| scatter=[1-999])", "random",
	 .quick_finds_it = true},
	{"bursts from elsewhere", "address-line", "bad-address={2-500}", "random"},
	{"stuck wire", "data-line", "bad-wire=[0-15]", "random", .quick_finds_it = true},
	{"noisy wire", "data-line", "bad-wire=[0-15]:{2-2000}", "random"},
	{"row of noise", "region", "bad-row=%a", "random", .quick_finds_it = true},
	{"dead channel", "region", "dead-channel=[0-7]", "random", .quick_finds_it = true},
	{"all writes lost", "write-path", "lost-write=%a", "random"},
	{"some writes lost", "write-path", "lost-write=%a:[2-8]", "moving-inversions"},
	{"damaged writes", "write-path", "flaky-write={100-30000}", "random"},
	{"misreads", "read-path", "flaky={100-30000}", "random"},
	{"misreads into L2", "read-path", "flaky-fill={100-30000}", "random"},
	/* Before one of the first test's two checks. */
	{"one flip", "transient", "upset=%a:%b:[12-13]", "random", .quick_finds_it = true},
	{"L2 cell", "cache", "cache-bit=%k:%b:[0-1]", "l2"},
	{"one multiprocessor", "one-sm", "bad-sm=[0-3]:%b", "random"},
	{"shared memory cell", "shared-memory", "bad-shared=[0-3]:%k:%b:[0-1]", "shared-memory"},
	{"copy engine", "copy-engine", "bad-engine={2-4000}(|:%b)", "engine-copy"},
	{"host link", "host-link", "bad-link={2-8000}(|:%b)(|:h2d|:d2h)", "host-transfer"},
	{"host RAM", "host-memory", "bad-host=(%a|%k):%b", "host-transfer"},
	{"miscompile", "compiler",
	 "miscompile=[1-4]-4:(selp|shr|shr.u64|xor.b64|st.global.v2|st.global.v2:1:rewrite)",
	 "random", .quick_finds_it = true},
};

struct draft {
	char *text;
	uint64_t state;
	uint64_t last_address;
};

static uint64_t draw_letter(struct draft *draft, char letter)
{
	const uint64_t random = random_next(&draft->state);

	if (letter == 'b')
		return random % WORD_BITS;
	if (letter == 'n')
		return draft->last_address ^ (random % 127 + 1) * WORD_BYTES;
	draft->last_address = round_down(random % (letter == 'k' ? 8 * KIB : MEMORY), WORD_BYTES);
	return draft->last_address;
}

static uint64_t draw_from_range(struct draft *draft, const char *range)
{
	char *dash;
	const uint64_t low = strtoull(range + 1, &dash, 10);
	const uint64_t high = strtoull(dash + 1, NULL, 10);
	const uint64_t random = random_next(&draft->state);

	if (*range == '[')
		return low + random % (high - low + 1);
	return (uint64_t)((double)low *
			  pow((double)high / (double)low, ldexp((double)random, -WORD_BITS)));
}

static const char *draw_choice(struct draft *draft, const char *choices)
{
	uint64_t count = 1;

	for (const char *letter = choices; *letter != ')'; letter++)
		count += *letter == '|';
	for (uint64_t skipped = random_next(&draft->state) % count; skipped > 0; skipped--)
		choices = strchr(choices + 1, '|');
	return choices + 1;
}

static void expand(struct draft *draft, const char *letter)
{
	for (; *letter && !strchr("|)", *letter); letter++) {
		if (*letter == '%') {
			text_append(&draft->text, "%" PRIu64, draw_letter(draft, *++letter));
		} else if (strchr("[{", *letter)) {
			text_append(&draft->text, "%" PRIu64, draw_from_range(draft, letter));
			letter += strcspn(letter, "]}");
		} else if (*letter == '(') {
			expand(draft, draw_choice(draft, letter));
			letter += strcspn(letter, ")");
		} else {
			text_append(&draft->text, "%c", *letter);
		}
	}
}

char *draw_settings(const char *settings, uint64_t seed)
{
	struct draft draft = {.state = scramble(seed)};

	expand(&draft, settings);
	return keep(draft.text);
}

char *fault_settings(const struct fault_model *model, uint64_t seed)
{
	return draw_settings(model->settings, seed << 8 | (uint64_t)(model - fault_models));
}

char *check_command(const char *faults, uint64_t seed, const char *options)
{
	/* Waiting matters to one model only, and would be most of the time of the others. */
	const char *wait = strstr(faults, "retention=") ? "0.12" : "1ms";

	return kept("GPUSIM='" SMALL_MACHINE " seed=%" PRIu64 " %s' gpumemstress check %s "
		    "--seed %" PRIu64 " --retention-wait %s -f json",
		    seed, faults, options, seed, wait);
}
