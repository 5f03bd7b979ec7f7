#include "capture/code/gpu_code.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "capture/code/cubin.h"
#include "capture/code/fatbin.h"
#include "capture/code/ptx_outline.h"

static bool open_fatbin(struct byte_view image, uint64_t architecture, struct gpu_code *code,
			struct error *error)
{
	fatbin_entries entries = {0};
	struct contents text = {0};
	bool ok = fatbin_list(image, &entries, error);
	const struct fatbin_entry *cubin = fatbin_choose(&entries, FATBIN_CUBIN, architecture);
	const struct fatbin_entry *ptx = fatbin_choose(&entries, FATBIN_PTX, architecture);

	ok = ok &&
	     (cubin || ptx ||
	      fail(error, CODE_BAD_FILE, "the fat binary has no code for sm_%" PRIu64,
		   architecture)) &&
	     (!cubin || fatbin_unpack(cubin, &code->cubin, error)) &&
	     (!ptx || fatbin_unpack(ptx, &text, error));
	code->ptx = text.bytes;
	code->ptx_is_for_other_target = cubin && ptx && cubin->architecture != ptx->architecture;
	free(entries.items);
	return ok;
}

static bool open_cubin(struct gpu_code *code, struct error *error)
{
	if (!elf_open((struct byte_view){code->cubin.bytes, code->cubin.size}, &code->sections) ||
	    code->sections.header.e_machine != EM_CUDA)
		return fail(error, CODE_BAD_FILE, "the cubin is damaged");
	code->toolkit = cubin_toolkit(&code->sections);
	if (!code->ptx)
		code->ptx = cubin_ptx(&code->sections);
	return true;
}

bool gpu_code_open(struct byte_view image, uint64_t architecture, struct gpu_code *code,
		   struct error *error)
{
	*code = (struct gpu_code){0};
	if (fatbin_size(image) > 0)
		return open_fatbin(image, architecture, code, error) &&
		       (!code->cubin.bytes || open_cubin(code, error));

	char *copy = copy_of_bytes(image.bytes, image.size);

	if (is_elf(image)) {
		code->cubin = (struct contents){copy, image.size};
		return open_cubin(code, error);
	}
	code->ptx = copy;
	return strstr(copy, ".version") ||
	       fail(error, CODE_BAD_FILE, "the code is not PTX, a cubin or a fat binary");
}

void gpu_code_close(struct gpu_code *code)
{
	elf_close(&code->sections);
	free(code->cubin.bytes);
	free(code->ptx);
	free(code->toolkit);
	*code = (struct gpu_code){0};
}

bool gpu_code_kernel(const struct gpu_code *code, const char *name, struct kernel_facts *facts)
{
	*facts = (struct kernel_facts){0};
	if (cubin_kernel(&code->sections, name, facts) ||
	    (code->ptx && ptx_outline_kernel(code->ptx, name, facts)))
		return true;
	kernel_facts_free(facts);
	return false;
}
