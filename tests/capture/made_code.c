#include "capture/made_code.h"

#include <lz4.h>
#include <stdlib.h>
#include <string.h>
#include <zstd.h>

#include "base/alloc.h"
#include "capture/code/gpu_code.h"

const char made_ptx[] =
	".version 8.0\r\n.target sm_80 // .entry plain(.param .u8 wrong)\r\n"
	".file 1 \"/a // .global b;.cu\"\n"
	".extern .func (.param .b32 r) vprintf(.param .b64 a, .param .b64 b);\n"
	".const .align 4 .b8 factors[8] = {1, 2}; /* .global .u32 commented; */\n"
	".visible .global .u64 first = generic(factors), second;\n"
	".func say() { call.uni (r), vprintf, (a, b); }\n"
	".visible .entry plain(.param .u8 a, .param .align 16 .b8 b[20],\n"
	"\t.param .u64 .ptr.global.align 1 c) .maxntid 1, 1, 1 .pragma \"x\"; { ld.global.u32 %r, "
	"[c]; mov.u64 %a, say; }\n"
	".entry caller() { { call say; } tex.1d.v4.s32.s32 {a, b, c, d}, [t, {x}]; }\n";

/* Gives where they went. */
static uint64_t append(struct contents *to, const void *bytes, uint64_t size)
{
	to->bytes = reallocate(to->bytes, to->size + size + 1, 1);
	memcpy(to->bytes + to->size, bytes, size);
	to->bytes[to->size += size] = '\0';
	return to->size - size;
}

struct made_section {
	const char *name;
	const void *bytes;
	size_t size;
};

/* The second section holds the names of all, and the third those of the symbols. */
static struct contents made_elf(const struct made_section *sections, uint16_t count)
{
	Elf64_Ehdr header = {{ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, 1, 1, 0x41, 8},
			     .e_machine = EM_CUDA,
			     .e_flags = 90 << 8,
			     .e_shnum = count,
			     .e_shstrndx = 1};
	Elf64_Shdr *table = allocate(count, sizeof(*table));
	struct contents file = {0}, names = {0};

	append(&file, &header, sizeof(header));
	for (uint16_t i = 0; i < count; i++)
		table[i] = (Elf64_Shdr){
			(uint32_t)append(&names, sections[i].name, strlen(sections[i].name) + 1),
			SHT_PROGBITS,
			.sh_offset = append(&file, sections[i].bytes, sections[i].size),
			.sh_size = sections[i].size, .sh_link = 2};
	table[1].sh_offset = append(&file, names.bytes, names.size);
	table[1].sh_size = names.size;
	header.e_shoff = append(&file, table, count * sizeof(*table));
	memcpy(file.bytes, &header, sizeof(header));
	free(names.bytes);
	free(table);
	return file;
}

struct contents made_cubin(void)
{
	enum { GLOBALS = 4, TEXTURE_CODE = 5 };
	static const char names[] = "\0plain\0caller\0helper\0malloc\0counter";
	static const Elf64_Sym symbols[] = {
		{0},
		{1, STT_FUNC},
		{7, STT_FUNC},
		{14, STT_FUNC, .st_shndx = TEXTURE_CODE},
		{21, STT_FUNC},
		{28, STT_OBJECT, .st_shndx = GLOBALS, .st_size = 4},
	};
	static const uint32_t plain[] = {
		0x000c1704, 0, 2 | 40 << 16, 8 << 18,	 0x00ff1b03,
		0x000c4504, 0, 1 | 16 << 16, 20,	 0x000c1704,
		0,	    0, 1 << 18,	     0x00043704, 124,
	};
	static const uint32_t calls[] = {0, 0xffffffff, 3, 4, 2, 3, 0, 0xfffffffd, 2, 1};
	static const uint16_t code[16] = {0x7918, [8] = 0x7f60};
	static const char ptx[] = ".version 8.0\0.target sm_90\0";
	static const struct made_section sections[] = {
		{"", "", 0},
		{".shstrtab", "", 0},
		{".strtab", names, sizeof(names)},
		{".symtab", symbols, sizeof(symbols)},
		{".nv.global", "", 0},
		{".text.helper", code, sizeof(code)},
		{".nv.info.plain", plain, sizeof(plain)},
		{".nv.info.caller", "", 0},
		{".nv.callgraph", calls, sizeof(calls)},
		{".nv_debug_ptx_txt", ptx, sizeof(ptx) - 1},
	};

	return made_elf(sections, ARRAY_LENGTH(sections));
}

static void append_entry(struct contents *file, const struct made_entry *entry)
{
	const struct contents code = entry->code;
	const size_t room = 2 * code.size + 128;
	char *packed = allocate(room, 1);
	size_t size = code.size;

	if (entry->flags & MADE_ZSTD)
		size = ZSTD_compress(packed, room, code.bytes, code.size, 1);
	else if (entry->flags & MADE_LZ4)
		size = (size_t)LZ4_compress_default(code.bytes, packed, (int)code.size, (int)room);
	else
		memcpy(packed, code.bytes, code.size);

	const uint64_t padded = size + 8 - size % 8;
	const uint64_t header[] = {entry->kind | UINT64_C(64) << 32,
				   padded,
				   size,
				   (uint64_t)entry->architecture << 32,
				   0,
				   entry->flags,
				   0,
				   code.size};

	append(file, header, sizeof(header));
	append(file, packed, padded);
	free(packed);
}

struct contents made_fatbin(const struct made_entry *entries, size_t count)
{
	uint64_t header[] = {UINT64_C(0x00100001ba55ed50), 0};
	struct contents file = {0};

	append(&file, header, sizeof(header));
	for (size_t i = 0; i < count; i++)
		append_entry(&file, &entries[i]);
	header[1] = file.size - sizeof(header);
	memcpy(file.bytes, header, sizeof(header));
	return file;
}

bool read_as_code(const void *bytes, size_t size)
{
	/* A copy of just that size lets a sanitizer see any byte too many. */
	char *exact = memcpy(allocate(size, 1), bytes, size);
	struct gpu_code code;
	struct kernel_facts plain = {0}, caller = {0};
	const bool found =
		gpu_code_open((struct byte_view){exact, size}, 90, &code, &(struct error){0}) &&
		gpu_code_kernel(&code, "plain", &plain) + gpu_code_kernel(&code, "caller", &caller);

	kernel_facts_free(&plain);
	kernel_facts_free(&caller);
	gpu_code_close(&code);
	free(exact);
	return found;
}
