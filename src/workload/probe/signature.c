#include "workload/probe/signature.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "interpreter/outline.h"

enum { MOST_NAMES_SHOWN = 8 };

typedef bool definition_filter(const struct ptx_definition *definition);

static bool is_kernel(const struct ptx_definition *definition)
{
	return definition->kind == DEFINES_KERNEL;
}

static bool is_used_variable(const struct ptx_definition *definition)
{
	return is_variable(definition) && definition->is_used;
}

/* Counts those of this name, or else of this C++ name, or all without a name. Finds the last. */
static uint64_t find_named(const struct ptx_outline *outline, definition_filter *is_wanted,
			   const char *name, const struct ptx_definition **found)
{
	char *mangled = name ? text_format("%zu%s", strlen(name), name) : NULL;
	uint64_t matches = 0;

	LIST_EACH(const struct ptx_definition, definition, outline->definitions) {
		if (!is_wanted(definition))
			continue;
		if (text_equal(definition->name, name)) {
			*found = definition;
			matches = 1;
			break;
		}
		if (!name ||
		    (text_starts(definition->name, "_Z") && strstr(definition->name, mangled))) {
			*found = definition;
			matches++;
		}
	}
	free(mangled);
	return matches;
}

/* The first few, each after a space. NULL if there is none. */
static char *names_of(const struct ptx_outline *outline, definition_filter *is_wanted)
{
	char *names = NULL;
	uint64_t count = 0;

	LIST_EACH(const struct ptx_definition, definition, outline->definitions)
		if (is_wanted(definition) && count++ <= MOST_NAMES_SHOWN)
			text_append(&names, " %s",
				    count <= MOST_NAMES_SHOWN ? definition->name : "...");
	return names;
}

static bool match_entry(struct probe_request *request, const struct ptx_outline *outline,
			struct error *error)
{
	const struct ptx_definition *kernel = NULL;
	const uint64_t matches = find_named(outline, is_kernel, request->entry, &kernel);
	char *names = names_of(outline, is_kernel);

	if (matches == 1)
		text_set(&request->entry, kernel->name);
	else if (!names)
		fail(error, CODE_BAD_FILE, "%s has no kernel (.entry)", request->ptx.path);
	else
		fail(error, CODE_NONE, "%s has %s%s%s; give --entry one of:%s", request->ptx.path,
		     matches > 0 ? "several kernels" : "no kernel",
		     request->entry ? " called " : "", text_or(request->entry, ""), names);
	free(names);
	return matches == 1;
}

static void append_parameter(char **text, const struct ptx_parameter *parameter)
{
	static const char letters[] = {
		[KIND_BITS] = 'b', [KIND_UNSIGNED] = 'u', [KIND_SIGNED] = 's', [KIND_FLOAT] = 'f'};

	if (parameter->is_array)
		text_append(text, " bytes[%" PRIu64 "]", parameter->bytes);
	else
		text_append(text, " %c%" PRIu64, letters[parameter->type.kind],
			    8 * parameter->bytes);
}

static bool is_half(enum element_type type)
{
	return type == ELEMENT_F16 || type == ELEMENT_BF16;
}

/* Compilers declare signed integers, halves and pointers as unsigned, or all as bits. */
static bool fits(const struct kernel_argument *argument, const struct ptx_parameter *parameter)
{
	const uint64_t bytes = argument_is_buffer(argument) ? sizeof(uint64_t) : argument->bytes;

	return bytes == parameter->bytes &&
	       (parameter->type.kind == KIND_BITS || argument->kind == ARGUMENT_BYTES ||
		(argument->kind == ARGUMENT_NUMBER && is_half(argument->type)) ||
		(parameter->type.kind == KIND_FLOAT) ==
			(argument->kind == ARGUMENT_NUMBER && element_is_float(argument->type)));
}

static bool check_arguments(const struct probe_request *request, const struct ptx_kernel *kernel,
			    struct error *error)
{
	const uint64_t given = request->arguments.count, wanted = kernel->parameters.count;
	char *types = text_copy("");
	uint64_t first_wrong = 0; /* counted from 1 */

	LIST_EACH(const struct ptx_parameter, parameter, kernel->parameters) {
		const uint64_t index = (uint64_t)(parameter - kernel->parameters.items);

		append_parameter(&types, parameter);
		if (first_wrong == 0 && index < given &&
		    !fits(&request->arguments.items[index], parameter))
			first_wrong = index + 1;
	}
	if (given != wanted)
		fail(error, CODE_NONE,
		     "%s takes %" PRIu64 " argument%s, and --arg gave %" PRIu64 "%s%s",
		     request->entry, wanted, plural(wanted), given,
		     types[0] ? "; its parameters are" : "", types);
	else if (first_wrong > 0)
		fail(error, CODE_NONE,
		     "--arg number %" PRIu64 " has the wrong type; the parameters of %s are%s, "
		     "and a buffer is a u64",
		     first_wrong, request->entry, types);
	free(types);
	return given == wanted && first_wrong == 0;
}

static bool match_constant(const struct ptx_outline *outline, struct kernel_argument *constant,
			   struct error *error)
{
	const struct ptx_definition *variable = NULL;

	if (find_named(outline, is_variable, constant->variable, &variable) != 1) {
		char *names = names_of(outline, is_used_variable);

		fail(error, CODE_NONE, "--const %s names no single variable; the kernel uses%s",
		     constant->variable, text_or(names, " none"));
		free(names);
		return false;
	}
	text_set(&constant->variable, variable->name);
	return constant->bytes <= variable->bytes ||
	       fail(error, CODE_NONE, "--const gives %" PRIu64 " bytes, and %s holds %" PRIu64,
		    constant->bytes, variable->name, variable->bytes);
}

static bool match_kernel(struct probe_request *request, struct ptx_outline *outline,
			 struct error *error)
{
	const uint64_t *block = outline->kernel.required_block;

	if (!ptx_outline_choose(outline, request->entry) || !outline->knows_parameters)
		return fail(error, CODE_BAD_FILE, "%s: cannot read the parameters of %s",
			    request->ptx.path, request->entry);
	/* Compilers such as Triton's fix the size of a block in the PTX. */
	if (request->block.x == 0)
		request->block = (struct dim3){block[0], block[1], block[2]};
	if (!check_arguments(request, &outline->kernel, error))
		return false;
	LIST_EACH(struct kernel_argument, constant, request->constants)
		if (!match_constant(outline, constant, error))
			return false;
	LIST_EACH(const struct ptx_definition, variable, outline->definitions)
		if (variable->kind == DEFINES_DYNAMIC_SHARED && variable->is_used &&
		    request->shared_bytes == UNKNOWN)
			return fail(
				error, CODE_NONE,
				"%s uses dynamic shared memory (%s); give --shared SIZE, the bytes "
				"that its launch has as the third value in <<< >>>",
				request->entry, variable->name);
	return true;
}

bool signature_match(struct probe_request *request, const char *ptx, struct error *error)
{
	struct ptx_outline outline;

	ptx_outline_read(&outline, ptx);

	const bool ok =
		match_entry(request, &outline, error) && match_kernel(request, &outline, error);

	ptx_outline_free(&outline);
	return ok;
}
