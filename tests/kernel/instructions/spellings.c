/* The opcodes that each row of the interpreter's tables stands for. */
#include <regex.h>
#include <stdlib.h>

#include "base/text.h"
#include "kernel/instructions/cases.h"

enum { MOST_WORDS = 12, MOST_OPTIONS = 4, MOST_MEMORY_OPTIONS = 2 };

/* Numbers of modifiers' spellings in rising order, which is the order to write them in. */
struct choice {
	uint32_t type, source_type;
	uint8_t words[MOST_WORDS];
	uint32_t word_count, option_count;
	modifier_set modifiers;
};
typedef LIST_OF(struct choice) choice_list;

/* The interpreter ignores hints, and so takes some opcodes that the assembler does not. */
static const char refused_opcodes[] =
	"^ld.*\\.w[bt]\\.|^st.*\\.(lu|cv)\\.|^cp.*\\.(cs|lu|cv|wb|wt)|^(ld|st).*L2::evict|"
	"(shared|local|const|param).*L1::|^ld.*(shared|local|const|param).*L2::|"
	"\\.(ca|cg|cs|lu|cv|wb|wt)\\..*L1::|"
	"^(createpolicy|applypriority|prefetch).*L1::|^applypriority.*(first|last|unchanged)|"
	"^(ld|st|atom|red|cvta|mbarrier).*shared::cluster|"
	"^prefetch.*(first|unchanged)|^isspacep.*func|^bar.*\\.cta|^fence.*shared$|"
	"^mbarrier(\\.(arrive|arrive_drop|noComplete|test_wait|try_wait|parity|shared|shared::cta))"
	"*"
	"\\.(cta|cluster|relaxed|acquire|release)\\.b64";

static bool is_complete(const struct ptx_form *form, modifier_set modifiers)
{
	const modifier_set unspelled = MOD(PACK) | MOD(UNPACK);

	return !(form->needs & ~unspelled & ~modifiers) &&
	       (!form->one_of || modifiers & form->one_of) &&
	       (!form->other_of || modifiers & form->other_of);
}

static void choose_words(choice_list *choices, const struct ptx_form *form, struct choice chosen,
			 size_t first, uint32_t most_options)
{
	if (is_complete(form, chosen.modifiers))
		*LIST_ADD(*choices) = chosen;
	for (size_t i = first; ptx_spelling(i); i++) {
		const modifier_set modifier = (modifier_set)1 << ptx_spelling(i)->modifier;
		const modifier_set rivals = modifier & form->one_of	? form->one_of
					    : modifier & form->other_of ? form->other_of
									: modifier;
		const bool optional = modifier & form->allows;
		struct choice next = chosen;

		if (chosen.modifiers & rivals ||
		    (optional && chosen.option_count == most_options) ||
		    !(modifier & (form->needs | form->one_of | form->other_of | form->allows)))
			continue;
		next.words[next.word_count++] = (uint8_t)i;
		next.option_count += optional;
		next.modifiers |= modifier;
		choose_words(choices, form, next, i + 1, most_options);
	}
}

static choice_list choices_of(const struct ptx_form *form, uint32_t most_options)
{
	const uint32_t sources = form->source_types ? form->source_types : UNTYPED;
	choice_list choices = {0};

	for (uint32_t type = 1; type <= form->types; type *= 2)
		for (uint32_t source = 1; type & form->types && source <= sources; source *= 2)
			if (source & sources)
				choose_words(&choices, form, (struct choice){type, source}, 0,
					     most_options);
	return choices;
}

static void spell_type(char **opcode, uint32_t id, struct ptx_type *type)
{
	if (id == UNTYPED)
		return;
	text_append(opcode, "%s", type_with_id(id)->text);
	*type = type_with_id(id)->type;
}

static bool add_choice(struct case_set *set, const regex_t *refused, const struct ptx_form *form,
		       struct choice choice)
{
	struct ptx_instruction in = {.modifiers = choice.modifiers};
	char *opcode = text_copy(form->name);
	bool accepted = false;

	for (uint32_t i = 0; i < choice.word_count; i++) {
		text_append(&opcode, "%s", ptx_spelling(choice.words[i])->text);
		in.variant |= ptx_spelling(choice.words[i])->variant;
	}
	spell_type(&opcode, choice.type, &in.type);
	spell_type(&opcode, choice.source_type, &in.source_type);
	if (regexec(refused, opcode, 0, NULL, 0) == REG_NOMATCH) {
		struct instruction_case one = case_begin(set, opcode);

		write_statements(&one, form, &in);
		accepted = case_finish(set, &one);
	}
	free(opcode);
	return accepted;
}

static void add_form(struct case_set *set, const regex_t *refused, const struct ptx_form *form,
		     bool of_memory)
{
	choice_list choices = choices_of(form, of_memory ? MOST_MEMORY_OPTIONS : MOST_OPTIONS);
	uint64_t added = 0;

	while (choices.count && added < (of_memory ? set->per_memory_form : set->per_form)) {
		struct choice *picked = &choices.items[random_next(&set->random) % choices.count];

		added += add_choice(set, refused, form, *picked);
		*picked = choices.items[--choices.count];
	}
	free(choices.items);
	ck_assert_msg(added, "a form of %s with the operands \"%s\" has no case", form->name,
		      form->operands);
}

/* tests/kernel/hopper_test.c has those that need a cluster or a tensor map, and
 * datapath_test.c those that need a texture. */
static bool needs_own_kernel(const struct ptx_form *form)
{
	return strchr(form->name, '.') || form->needs & MOD(TENSORMAP) ||
	       text_equal(form->name, "tex") || text_equal(form->name, "mapa") ||
	       text_equal(form->name, "getctarank") ||
	       (form->needs | form->one_of) & MOD(EXPECT_TX);
}

void add_all_forms(struct case_set *set)
{
	const struct ptx_form *form;
	enum ptx_role role;
	regex_t refused;

	ck_assert_int_eq(regcomp(&refused, refused_opcodes, REG_EXTENDED | REG_NOSUB), 0);
	for (size_t i = 0; (form = ptx_form_table(i, &role)); i++)
		for (; form->name; form++)
			if (!needs_own_kernel(form))
				add_form(set, &refused, form, role == ROLE_MEMORY);
	regfree(&refused);
}
