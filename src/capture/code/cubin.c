#include "capture/code/cubin.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/number.h"
#include "capture/code/source_lines.h"

#define PTX_SECTION ".nv_debug_ptx_txt"

/* The sections .nv.info are series of attributes: a format, a name, and a value or a size. */
enum { FORMAT_SIZED = 4 };
enum {
	INFO_EXTERNS = 0x0f,
	INFO_PARAMETER = 0x17,
	INFO_CUDA_VERSION = 0x37,
	INFO_LARGE_PARAMETER = 0x45,
};
enum { MOST_PARAMETERS = 32768 };

enum { SYMBOL_CUDA_OBJECT = 13, SYMBOL_IS_MANAGED = 4 };

/* .nv.callgraph holds pairs of symbols, in parts that each begin with a mark. */
#define MARK_CALLS UINT32_C(0xffffffff)
#define MARK_INDIRECT_CALLERS UINT32_C(0xfffffffd)
#define MARK_INDIRECT_CALLS UINT32_C(0xfffffffc)
enum { DEEPEST_CALLS = 64 };

struct info_attribute {
	uint64_t name;
	struct byte_view value;
};

static bool next_attribute(struct byte_view info, uint64_t *at, struct info_attribute *attribute)
{
	const uint64_t size =
		view_number(info, *at, 1) == FORMAT_SIZED ? view_number(info, *at + 2, 2) : 0;

	*attribute = (struct info_attribute){view_number(info, *at + 1, 1),
					     view_part(info, *at + 4, size)};
	*at += 4 + size;
	return *at <= info.size;
}

/* 90 for sm_90 and for sm_90a. */
static uint64_t cubin_architecture(const struct elf_file *cubin)
{
	enum { FIRST_NEW_ABI = 8 };

	return cubin->header.e_flags >>
		       (cubin->header.e_ident[EI_ABIVERSION] >= FIRST_NEW_ABI ? 8 : 0) &
	       0xff;
}

char *cubin_ptx(const struct elf_file *cubin)
{
	struct byte_view text = {0};
	uint64_t found = 0;

	for (uint64_t i = 0; i < cubin->section_count; i++) {
		if (text_starts(cubin->sections[i].name, PTX_SECTION)) {
			text = cubin->sections[i].contents;
			found++;
		}
	}
	/* The PTX of several linked files is no one module. */
	if (found != 1 || text.size == 0)
		return NULL;

	char *ptx = copy_of_bytes(text.bytes, text.size);

	for (uint64_t i = 0; i < text.size; i++)
		if (ptx[i] == '\0')
			ptx[i] = '\n';
	source_lines_restore(&ptx, cubin);
	return ptx;
}

char *cubin_toolkit(const struct elf_file *cubin)
{
	const struct byte_view note = elf_section_named(cubin, ".note.nv.tkinfo", "")->contents;
	const char *mark = memmem(note.bytes, note.size, ", V", strlen(", V"));
	const char *version = mark ? view_text(note, (uint64_t)(mark - note.bytes) + 3) : "";
	struct info_attribute attribute;

	if (strspn(version, "0123456789.") > 0)
		return text_head(version, strspn(version, "0123456789."));
	for (uint64_t i = 0; i < cubin->section_count; i++) {
		const struct elf_section *section = &cubin->sections[i];

		for (uint64_t at = 0; text_starts(section->name, ".nv.info") &&
				      next_attribute(section->contents, &at, &attribute);) {
			const uint64_t number = view_number(attribute.value, 0, 4);

			if (attribute.name == INFO_CUDA_VERSION)
				return text_format("%" PRIu64 ".%" PRIu64, number / 10,
						   number % 10);
		}
	}
	return NULL;
}

struct symbol_table {
	struct byte_view entries, names;
	uint64_t count;
};

static struct symbol_table symbols_of(const struct elf_file *cubin)
{
	const struct elf_section *table = elf_section_named(cubin, ".symtab", "");

	return (struct symbol_table){table->contents,
				     elf_section_at(cubin, table->header.sh_link)->contents,
				     table->contents.size / sizeof(Elf64_Sym)};
}

static Elf64_Sym symbol_at(const struct symbol_table *symbols, uint64_t number)
{
	Elf64_Sym symbol = {0};

	if (number < symbols->count)
		memcpy(&symbol, symbols->entries.bytes + number * sizeof(symbol), sizeof(symbol));
	return symbol;
}

static const char *symbol_name(const struct symbol_table *symbols, uint64_t number)
{
	return view_text(symbols->names, symbol_at(symbols, number).st_name);
}

static void add_variables(const struct elf_file *cubin, const struct symbol_table *symbols,
			  struct kernel_facts *facts)
{
	for (uint64_t i = 0; i < symbols->count; i++) {
		const Elf64_Sym symbol = symbol_at(symbols, i);
		const char *section = elf_section_at(cubin, symbol.st_shndx)->name;
		const unsigned int type = ELF64_ST_TYPE(symbol.st_info);

		/* The other banks of constants hold parameters, and tables of the compiler's own.
		 */
		if ((type != STT_OBJECT && type != SYMBOL_CUDA_OBJECT) || symbol.st_size == 0 ||
		    !(text_starts(section, ".nv.global") || text_equal(section, ".nv.constant3")))
			continue;
		texts_add(&facts->variables, "%s", symbol_name(symbols, i));
		facts->uses |= symbol.st_other & SYMBOL_IS_MANAGED ? USES_MANAGED_VARIABLES : 0;
	}
}

static void add_parameter(struct info_attribute attribute, parameter_layout *layout)
{
	const uint64_t ordinal = view_number(attribute.value, 4, 2);
	const uint64_t word = view_number(attribute.value, 8, 4);

	if (ordinal >= MOST_PARAMETERS)
		return;
	while (layout->count <= ordinal)
		(void)LIST_ADD(*layout);
	layout->items[ordinal] = (struct parameter_place){
		.offset = view_number(attribute.value, 6, 2),
		.size = attribute.name == INFO_PARAMETER ? word >> 18 : word & 0xffff,
	};
}

/* Since sm_70 an instruction has 16 bytes, and the low nine bits name its operation. */
static bool reads_textures(const struct elf_file *cubin, struct byte_view code)
{
	enum {
		FIRST_TEXTURE = 0x160,
		LAST_TEXTURE = 0x16d,
		FIRST_SURFACE = 0x198,
		LAST_SURFACE = 0x19e
	};

	for (uint64_t at = 0; cubin_architecture(cubin) >= 70 && at < code.size; at += 16) {
		const uint64_t operation = view_number(code, at, 2) & 0x1ff;

		if ((operation >= FIRST_TEXTURE && operation <= LAST_TEXTURE) ||
		    (operation >= FIRST_SURFACE && operation <= LAST_SURFACE))
			return true;
	}
	return false;
}

/* One round of marking what the marked functions call. Tells whether that was any more. */
static bool follow_calls(struct byte_view graph, uint64_t count, bool *reached, uint32_t *uses)
{
	uint64_t part = 0;
	bool grew = false;

	for (uint64_t at = 0; at + 8 <= graph.size; at += 8) {
		const uint64_t from = view_number(graph, at, 4), to = view_number(graph, at + 4, 4);

		if (from == 0)
			part = to;
		if (from == 0 || from >= count || !reached[from])
			continue;
		*uses |= part == MARK_INDIRECT_CALLERS ? USES_FUNCTION_POINTERS : 0;
		if ((part == MARK_CALLS || part == MARK_INDIRECT_CALLS) && to < count &&
		    !reached[to])
			grew = reached[to] = true;
	}
	return grew;
}

/* `reached` has the kernel, and the driver's functions that its own table names. */
static uint32_t uses_of(const struct elf_file *cubin, const struct symbol_table *symbols,
			bool *reached)
{
	const struct byte_view graph = elf_section_named(cubin, ".nv.callgraph", "")->contents;
	bool *scanned = allocate(UINT16_MAX + 1, sizeof(bool));
	uint32_t uses = 0;

	for (int depth = 0; depth < DEEPEST_CALLS; depth++)
		if (!follow_calls(graph, symbols->count, reached, &uses))
			break;
	for (uint64_t i = 0; i < symbols->count; i++) {
		const uint16_t section = symbol_at(symbols, i).st_shndx;

		if (!reached[i])
			continue;
		uses |= use_of_call(symbol_name(symbols, i));
		if (!scanned[section] &&
		    reads_textures(cubin, elf_section_at(cubin, section)->contents))
			uses |= USES_TEXTURES;
		scanned[section] = true;
	}
	free(scanned);
	return uses;
}

bool cubin_kernel(const struct elf_file *cubin, const char *name, struct kernel_facts *facts)
{
	const struct elf_section *info = elf_section_named(cubin, ".nv.info.", name);
	const struct symbol_table symbols = symbols_of(cubin);
	struct info_attribute attribute;

	if (!info->name[0])
		return false;

	bool *reached = allocate(symbols.count + 1, sizeof(bool));

	for (uint64_t i = 0; i < symbols.count; i++)
		reached[i] = text_equal(symbol_name(&symbols, i), name);
	for (uint64_t at = 0; next_attribute(info->contents, &at, &attribute);) {
		if (attribute.name == INFO_PARAMETER || attribute.name == INFO_LARGE_PARAMETER)
			add_parameter(attribute, &facts->layout);
		for (uint64_t i = 0; attribute.name == INFO_EXTERNS && i < attribute.value.size;
		     i += 4)
			reached[smaller(view_number(attribute.value, i, 4), symbols.count)] = true;
	}
	facts->uses |= uses_of(cubin, &symbols, reached);
	add_variables(cubin, &symbols, facts);
	free(reached);
	return true;
}
