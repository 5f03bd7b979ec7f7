#include "workload/probe/signature.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "workload/probe/dependencies.h"

enum { MOST_NAMES_SHOWN = 8 };

struct parameter {
	char type; /* its first letter: b, s, u or f */
	uint64_t bytes;
	bool is_array;
};
typedef LIST_OF(struct parameter) parameter_list;

static struct ptx_token next_entry(const char *from)
{
	return ptx_after(from, ".entry");
}

static bool is_mangled_from(struct ptx_token entry, const char *name)
{
	char *part = text_format("%zu%s", strlen(name), name);
	const bool found = text_starts(entry.start, "_Z") &&
			   memmem(entry.start, entry.length, part, strlen(part));

	free(part);
	return found;
}

static bool refuse_entry(const struct probe_request *request, const char *ptx, uint64_t matches,
			 struct error *error)
{
	char *names = NULL;
	uint64_t count = 0;

	for (struct ptx_token entry = next_entry(ptx); entry.length > 0;
	     entry = next_entry(entry.start))
		if (count++ < MOST_NAMES_SHOWN)
			text_append(&names, " %.*s", (int)entry.length, entry.start);
	if (count == 0)
		fail(error, CODE_BAD_FILE, "%s has no kernel (.entry)", request->ptx.path);
	else
		fail(error, CODE_NONE, "%s has %s%s%s; give --entry one of:%s%s", request->ptx.path,
		     matches > 0 ? "several kernels" : "no kernel",
		     request->entry ? " called " : "", text_or(request->entry, ""), names,
		     count > MOST_NAMES_SHOWN ? " ..." : "");
	free(names);
	return false;
}

static bool find_entry(const struct probe_request *request, const char *ptx,
		       struct ptx_token *found, struct error *error)
{
	uint64_t matches = 0;

	for (struct ptx_token entry = next_entry(ptx); entry.length > 0;
	     entry = next_entry(entry.start)) {
		if (request->entry && ptx_token_is(entry, request->entry)) {
			*found = entry;
			return true;
		}
		if (!request->entry || is_mangled_from(entry, request->entry)) {
			*found = entry;
			matches++;
		}
	}
	return matches == 1 || refuse_entry(request, ptx, matches, error);
}

/* A type such as .u64 may be joined to other words: .param.u64, .u64.ptr.global. */
static void read_type(struct ptx_token token, struct parameter *parameter)
{
	for (const char *at = token.start; at + 2 < token.start + token.length; at++)
		if (at[0] == '.' && strchr("bsuf", at[1]) && strchr("1368", at[2]))
			*parameter = (struct parameter){at[1], strtoul(at + 2, NULL, 10) / 8};
}

/* False for a list that does not end, or that has a parameter of no type known here. */
static bool read_parameters(struct ptx_token entry, parameter_list *parameters)
{
	struct ptx_token token = ptx_next(entry);
	struct parameter *last = NULL;

	if (!ptx_token_is(token, "("))
		return token.length > 0;
	for (; token.length > 0 && !ptx_token_is(token, ")"); token = ptx_next(token)) {
		if (text_starts(token.start, ".param"))
			last = LIST_ADD(*parameters);
		if (last)
			read_type(token, last);
		if (last && ptx_token_is(token, "[")) {
			last->bytes *= strtoull(ptx_next(token).start, NULL, 0);
			last->is_array = true;
		}
	}
	LIST_EACH(const struct parameter, parameter, *parameters)
		if (parameter->bytes == 0)
			return false;
	return token.length > 0;
}

static void append_parameter(char **text, const struct parameter *parameter)
{
	if (parameter->is_array)
		text_append(text, " bytes[%" PRIu64 "]", parameter->bytes);
	else
		text_append(text, " %c%" PRIu64, parameter->type, 8 * parameter->bytes);
}

static bool is_half(enum element_type type)
{
	return type == ELEMENT_F16 || type == ELEMENT_BF16;
}

/* Compilers declare signed integers, halves and pointers as unsigned, or all as bits. */
static bool fits(const struct kernel_argument *argument, const struct parameter *parameter)
{
	const uint64_t bytes = argument_is_buffer(argument) ? sizeof(uint64_t) : argument->bytes;

	return bytes == parameter->bytes &&
	       (parameter->type == 'b' || argument->kind == ARGUMENT_BYTES ||
		(argument->kind == ARGUMENT_NUMBER && is_half(argument->type)) ||
		(parameter->type == 'f') ==
			(argument->kind == ARGUMENT_NUMBER && element_is_float(argument->type)));
}

static bool check_arguments(const struct probe_request *request, const parameter_list *parameters,
			    struct error *error)
{
	const uint64_t given = request->arguments.count;
	char *types = text_copy("");
	uint64_t first_wrong = 0; /* counted from 1 */

	LIST_EACH(const struct parameter, parameter, *parameters) {
		const uint64_t index = (uint64_t)(parameter - parameters->items);

		append_parameter(&types, parameter);
		if (first_wrong == 0 && index < given &&
		    !fits(&request->arguments.items[index], parameter))
			first_wrong = index + 1;
	}
	if (given != parameters->count)
		fail(error, CODE_NONE,
		     "%s takes %" PRIu64 " argument%s, and --arg gave %" PRIu64 "%s%s",
		     request->entry, parameters->count, plural(parameters->count), given,
		     types[0] ? "; its parameters are" : "", types);
	else if (first_wrong > 0)
		fail(error, CODE_NONE,
		     "--arg number %" PRIu64 " has the wrong type; the parameters of %s are%s, "
		     "and a buffer is a u64",
		     first_wrong, request->entry, types);
	free(types);
	return given == parameters->count && first_wrong == 0;
}

static bool is_variable(const struct symbol *symbol)
{
	return symbol->kind == SYMBOL_CONSTANT || symbol->kind == SYMBOL_GLOBAL;
}

/* Finds the variable of this name, or else the only one whose C++ name is this. */
static const struct symbol *find_variable(const struct dependencies *deps, const char *name)
{
	const struct symbol *found = NULL;
	uint64_t matches = 0;

	LIST_EACH(const struct symbol, symbol, deps->symbols) {
		if (is_variable(symbol) && text_equal(symbol->name, name))
			return symbol;
		if (is_variable(symbol) &&
		    is_mangled_from((struct ptx_token){symbol->name, strlen(symbol->name)}, name)) {
			found = symbol;
			matches++;
		}
	}
	return matches == 1 ? found : NULL;
}

static bool refuse_variable(const struct dependencies *deps, const char *name, struct error *error)
{
	char *names = NULL;
	uint64_t count = 0;

	LIST_EACH(const struct symbol, symbol, deps->symbols)
		if (is_variable(symbol) && symbol->is_used && count++ < MOST_NAMES_SHOWN)
			text_append(&names, " %s", symbol->name);
	fail(error, CODE_NONE, "--const %s names no single variable; the kernel uses%s%s", name,
	     text_or(names, " none"), count > MOST_NAMES_SHOWN ? " ..." : "");
	free(names);
	return false;
}

static bool match_constant(const struct dependencies *deps, struct kernel_argument *constant,
			   struct error *error)
{
	const struct symbol *symbol = find_variable(deps, constant->variable);

	if (!symbol)
		return refuse_variable(deps, constant->variable, error);
	text_set(&constant->variable, symbol->name);
	return constant->bytes <= symbol->bytes ||
	       fail(error, CODE_NONE, "--const gives %" PRIu64 " bytes, and %s holds %" PRIu64,
		    constant->bytes, symbol->name, symbol->bytes);
}

static bool match_variables(struct probe_request *request, const char *ptx, struct error *error)
{
	struct dependencies deps;
	bool ok = true;

	dependencies_find(&deps, ptx, request->entry);
	LIST_EACH(struct kernel_argument, constant, request->constants)
		ok = ok && match_constant(&deps, constant, error);
	LIST_EACH(const struct symbol, symbol, deps.symbols)
		if (ok && symbol->kind == SYMBOL_DYNAMIC_SHARED && symbol->is_used &&
		    request->shared_bytes == UNKNOWN)
			ok = fail(
				error, CODE_NONE,
				"%s uses dynamic shared memory (%s); give --shared SIZE, the bytes "
				"that its launch has as the third value in <<< >>>",
				request->entry, symbol->name);
	dependencies_free(&deps);
	return ok;
}

/* Compilers such as Triton's fix the size of a block in the PTX. */
static void take_required_block(struct probe_request *request, struct ptx_token token)
{
	uint64_t sides[] = {0, 1, 1};

	while (token.length > 0 && !ptx_token_is(token, "{") && !ptx_token_is(token, ".reqntid"))
		token = ptx_next(token);
	for (size_t i = 0; i < ARRAY_LENGTH(sides) && ptx_token_is(token, i ? "," : ".reqntid");
	     i++) {
		sides[i] = strtoull(ptx_next(token).start, NULL, 0);
		token = ptx_next(ptx_next(token));
	}
	request->block = (struct dim3){sides[0], sides[1], sides[2]};
}

bool signature_match(struct probe_request *request, const char *ptx, struct error *error)
{
	struct ptx_token entry = {0};
	parameter_list parameters = {0};

	if (!find_entry(request, ptx, &entry, error))
		return false;
	if (request->block.x == 0)
		take_required_block(request, entry);
	free(request->entry);
	request->entry = text_head(entry.start, entry.length);

	const bool ok = read_parameters(entry, &parameters)
				? check_arguments(request, &parameters, error)
				: fail(error, CODE_BAD_FILE, "%s: cannot read the parameters of %s",
				       request->ptx.path, request->entry);

	free(parameters.items);
	return ok && match_variables(request, ptx, error);
}
