/* The tables of forms, and the forms that the decoder uses by itself. */
#ifndef INTERPRETER_INSTRUCTIONS_FORMS_H
#define INTERPRETER_INSTRUCTIONS_FORMS_H

#include "interpreter/memory.h"

extern const struct ptx_form move_forms[], integer_forms[], bit_forms[], compare_forms[],
	float_forms[], convert_forms[], approximate_forms[], exchange_forms[], transfer_forms[],
	atomic_forms[], async_forms[], fragment_forms[], control_forms[], wgmma_forms[],
	texture_forms[];
/* The names in these go on with dotted words. */
extern const struct ptx_form bulk_forms[], cluster_forms[], cluster_memory_forms[];

extern const struct ptx_form special_form, lacking_form, assertion_form, call_form, return_form,
	no_target_form, unknown_function_form;
extern const struct ptx_form mma_form, wgmma_form, wmma_load_form, wmma_store_form, wmma_form;

struct special_register {
	enum ptx_special which;
	uint32_t index; /* an axis, or which half of 64 bits: 0 or 32 */
	uint32_t bits;
};

/* `axis` is 0 if the name has none. */
bool special_find(const char *name, size_t length, char axis, struct special_register *special);

/* atomic.c: what an atom or red makes of an element that holds `old`. */
uint64_t atomic_result(const struct ptx_instruction *in, enum ptx_space space, uint64_t old,
		       uint64_t b);

/* async.c: counts bytes that have arrived at the mbarrier that the opened request points to. */
struct access_request;
bool barrier_count_bytes(struct ptx_warp *warp, struct access_request *request, uint64_t bytes);

/* The `execute` of what has no effect here. */
void do_nothing(struct ptx_warp *warp, const struct ptx_instruction *in, uint32_t lanes);

#endif
