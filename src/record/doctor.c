#include "record/doctor.h"

#include "base/units.h"

const char *const stage_names[] = {NULL, "check", "unoptimised", "load", "probes", "kernel"};
const char *const item_kind_names[] = {"health", "memory",   "arithmetic", "links",
				       "load",	 "compiler", "kernel",	   unknown_name};
const char *const item_state_names[] = {"not-run", "cleared", "partial",
					"warning", "failed",  unknown_name};
const char *const culprit_names[] = {NULL,	"host",	  "card",   "link",   "setup",
				     "unknown", "kernel", "driver", "toolkit"};

SCHEMA(item,
	FIELD_NAMED(item, name, item_kind),
	FIELD_NAMED(item, state, item_state),
	FIELD(item, detail, TEXT));

SCHEMA(doctor_finding,
	FIELD_NAMED(doctor_finding, culprit, culprit),
	FIELD(doctor_finding, certain, BOOL),
	FIELD_NAMED(doctor_finding, stage, stage),
	FIELD_NAMED(doctor_finding, code, code),
	FIELD_VALUES(doctor_finding, gpus, COUNT),
	FIELD(doctor_finding, reason, TEXT),
	FIELD(doctor_finding, next, TEXT));

SCHEMA(doctor,
	FIELD(doctor, load_seconds, REAL),
	FIELD(doctor, kernel, TEXT),
	FIELD(doctor, replays, BOOL),
	FIELD_NAMED(doctor, culprit, culprit),
	FIELD(doctor, certain, BOOL),
	FIELD(doctor, answer, TEXT),
	FIELD_LIST(doctor, checklist, item),
	FIELD_LIST(doctor, findings, doctor_finding),
	FIELD(doctor, known_miscompiles, TEXT),
	FIELD_VALUES(doctor, not_covered, TEXT),
	FIELD(doctor, next, TEXT));

char *doctor_finding_place(const struct doctor_finding *finding)
{
	char *place = NULL;

	LIST_EACH(const uint64_t, index, finding->gpus)
		append_gpu_index(&place, "GPU ", *index);
	return place;
}
