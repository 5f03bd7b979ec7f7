#include "record/extent.h"

SCHEMA(fault_extent,
	FIELD(fault_extent, sweeps, COUNT),
	FIELD(fault_extent, places, COUNT),
	FIELD(fault_extent, is_exact, BOOL),
	FIELD(fault_extent, listed, COUNT),
	FIELD(fault_extent, repeated, COUNT),
	FIELD(fault_extent, sectors, COUNT),
	FIELD(fault_extent, whole_sectors, COUNT),
	FIELD(fault_extent, runs, COUNT),
	FIELD(fault_extent, longest_run_bytes, COUNT),
	FIELD(fault_extent, lowest_offset, OFFSET),
	FIELD(fault_extent, highest_offset, OFFSET));

SCHEMA(onset,
	FIELD(onset, seconds, REAL),
	FIELD(onset, load_seconds, REAL),
	FIELD(onset, core_celsius, REAL),
	FIELD(onset, memory_celsius, REAL));
