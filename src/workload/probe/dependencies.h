/* What one kernel of a user's PTX relies on, in its own body and in the functions that it calls. */
#ifndef WORKLOAD_PROBE_DEPENDENCIES_H
#define WORKLOAD_PROBE_DEPENDENCIES_H

#include "base/name_index.h"
#include "workload/probe/statement.h"

enum symbol_kind { SYMBOL_FUNCTION, SYMBOL_CONSTANT, SYMBOL_GLOBAL, SYMBOL_DYNAMIC_SHARED };

/* A function or a variable at module scope. */
struct symbol {
	char *name;
	enum symbol_kind kind;
	bool is_used;
	bool is_set;	       /* it has an initialiser */
	uint64_t bytes;	       /* of a variable */
	struct ptx_token body; /* or its initialiser, which may name functions */
};

struct dependencies {
	LIST_OF(struct symbol) symbols;
	struct name_index numbers;
	enum element_type sum_type; /* the coarsest float of its atomic adds, or ELEMENT_NONE */
};

/* The symbols point into `ptx`, which must outlive them. */
void dependencies_find(struct dependencies *deps, const char *ptx, const char *entry);
void dependencies_free(struct dependencies *deps);

#endif
