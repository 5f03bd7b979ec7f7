#include "record/probes.h"

static const struct field probes_fields[] = {
	FIELD(probes, count, COUNT),
};
SCHEMA(probes);
