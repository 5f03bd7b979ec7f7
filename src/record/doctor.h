/* What the doctor command was asked, and what it concluded from its sub-runs. */
#ifndef RECORD_DOCTOR_H
#define RECORD_DOCTOR_H

#include "schema/schema.h"

/* The sub-runs, in order. The unoptimised one runs only if the compiler broke the check. */
enum stage {
	STAGE_NONE,
	STAGE_CHECK,
	STAGE_UNOPTIMISED,
	STAGE_LOAD,
	STAGE_PROBES,
	STAGE_KERNEL,
	STAGE_COUNT
};

enum item_kind {
	ITEM_HEALTH,
	ITEM_MEMORY,
	ITEM_ARITHMETIC,
	ITEM_LINKS,
	ITEM_LOAD,
	ITEM_COMPILER,
	ITEM_KERNEL,
	ITEM_COUNT /* also an item of a later release */
};

/* From ITEM_PARTIAL to ITEM_FAILED, each is worse than the one before. */
enum item_state {
	ITEM_NOT_RUN,
	ITEM_CLEARED,
	ITEM_PARTIAL,
	ITEM_WARNING,
	ITEM_FAILED,
	ITEM_UNKNOWN
};

/* An earlier culprit is reported first, since it can cause the symptoms of a later one. */
enum culprit {
	CULPRIT_NONE,
	CULPRIT_HOST,
	CULPRIT_CARD,
	CULPRIT_LINK,
	CULPRIT_SETUP, /* a licence or a service that the GPU needs */
	CULPRIT_UNKNOWN,
	CULPRIT_KERNEL,
	CULPRIT_DRIVER,
	CULPRIT_TOOLKIT, /* the wrong machine code came from ptxas */
	CULPRIT_COUNT
};

/* A line of the checklist, over all GPUs. */
struct item {
	enum item_kind name;
	enum item_state state;
	char *detail;
};
typedef LIST_OF(struct item) item_list;

/* One kind of problem. Its texts are those of the first GPU that has it. */
struct doctor_finding {
	enum culprit culprit;
	bool certain; /* if false, the culprit is only the likeliest */
	enum stage stage;
	enum code code;
	LIST_OF(uint64_t) gpus; /* indexes; empty for a problem of the machine */
	char *reason;
	char *next;
};

struct doctor {
	double load_seconds; /* as asked for */
	char *kernel;	     /* the user's PTX file, program or capture; or NULL */
	bool replays;	     /* it is one of the last two */

	/* Derived by judge_doctor(). The culprit is that of the first finding. */
	enum culprit culprit;
	bool certain;
	char *answer;
	item_list checklist;
	LIST_OF(struct doctor_finding) findings;
	char *known_miscompiles; /* a sentence, if the driver has any */
	text_list not_covered;
	char *next;
};

extern const char *const stage_names[STAGE_COUNT];
extern const char *const item_kind_names[ITEM_COUNT + 1];
extern const char *const item_state_names[ITEM_UNKNOWN + 1];
extern const char *const culprit_names[CULPRIT_COUNT];
extern const struct schema item_schema, doctor_schema;

/* "GPU 1, 3", or NULL for none. The caller frees it. */
char *doctor_finding_place(const struct doctor_finding *finding);

#endif
