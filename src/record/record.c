#include "record/record.h"

#include <stdlib.h>

static const char *const record_kind_names[] = {"test", "description", "comparison", unknown_name};
static const char *const untried_names[] = {NULL, "heat", "tests-and-heat"};
static const char *const wrong_buffer_names[] = {NULL, "in", "out", "both"};

SCHEMA(note,
	FIELD_NAMED(note, code, code),
	FIELD(note, reason, TEXT),
	FIELD(note, between_gpus, BOOL));

SCHEMA(host,
	FIELD(host, name, TEXT),
	FIELD(host, os, TEXT),
	FIELD(host, kernel, TEXT),
	FIELD(host, cpu, TEXT),
	FIELD(host, motherboard, TEXT),
	FIELD(host, bios, TEXT));

SCHEMA(driver,
	FIELD(driver, version, TEXT),
	FIELD(driver, kernel_module, TEXT),
	FIELD(driver, cuda, TEXT),
	FIELD(driver, library, TEXT));

SCHEMA(device,
	FIELD(device, card_uuid, TEXT),
	FIELD(device, mig, BOOL),
	FIELD(device, integrated, BOOL),
	FIELD(device, watchdog, BOOL),
	FIELD(device, ecc, ANSWER),
	FIELD(device, compute_capability, TEXT),
	FIELD(device, multiprocessors, READING),
	FIELD(device, l2_bytes, READING),
	FIELD(device, core_mhz, REAL),
	FIELD(device, bus_bits, READING),
	FIELD(device, memory_mhz, REAL));

SCHEMA(memory,
	FIELD(memory, total_bytes, READING),
	FIELD(memory, free_bytes, READING),
	FIELD(memory, tested_bytes, COUNT),
	FIELD(memory, taken_bytes, READING),
	FIELD(memory, allocations, READING),
	FIELD(memory, taken_by_default, BOOL),
	FIELD(memory, card_bytes, READING),
	FIELD(memory, cache_bytes, READING),
	FIELD(memory, others_bytes, READING));

SCHEMA(repro,
	FIELD(repro, words, COUNT),
	FIELD(repro, iterations, COUNT),
	FIELD(repro, fits_in_l2, BOOL),
	FIELD(repro, mismatch, BOOL),
	FIELD(repro, iteration, READING),
	FIELD(repro, index, READING),
	FIELD(repro, in, WORD),
	FIELD(repro, out, WORD),
	FIELD(repro, expected, WORD),
	FIELD_NAMED(repro, wrong_buffer, wrong_buffer));

SCHEMA(gpu_record,
	FIELD(gpu_record, index, READING),
	FIELD(gpu_record, uuid, TEXT),
	FIELD(gpu_record, pci, TEXT),
	FIELD(gpu_record, serial, TEXT),
	FIELD(gpu_record, name, TEXT),
	FIELD(gpu_record, simulated, BOOL),
	FIELD(gpu_record, chosen, BOOL),
	FIELD(gpu_record, peak_gbps, REAL),
	FIELD_NAMED(gpu_record, verdict, verdict),
	FIELD_NAMED(gpu_record, code, code),
	FIELD(gpu_record, reason, TEXT),
	FIELD_LIST(gpu_record, warnings, note),
	FIELD_LIST(gpu_record, problems, note),
	FIELD_LIST(gpu_record, remarks, note),
	FIELD_LIST(gpu_record, limits, limit),
	FIELD(gpu_record, complete, BOOL),
	FIELD(gpu_record, passes, COUNT),
	FIELD(gpu_record, load_seconds, REAL),
	FIELD_OF(gpu_record, memory, OBJECT, memory),
	FIELD_LIST(gpu_record, results, result),
	FIELD_LIST(gpu_record, tests, result),
	FIELD_LIST(gpu_record, skipped, skip),
	FIELD_OF(gpu_record, faults, OBJECT, faults),
	FIELD_OF(gpu_record, diagnosis, POINTER, diagnosis),
	FIELD_OF(gpu_record, extent, OBJECT, fault_extent),
	FIELD_OF(gpu_record, onset, OBJECT, onset),
	FIELD_LIST(gpu_record, inquiries, investigation),
	FIELD_OF(gpu_record, arithmetic, POINTER, arithmetic),
	FIELD_OF(gpu_record, datapath, POINTER, arithmetic),
	FIELD_LIST(gpu_record, load_steps, load_steps),
	FIELD_OF(gpu_record, generated, POINTER, generated),
	FIELD_OF(gpu_record, repro, POINTER, repro),
	FIELD_OF(gpu_record, probes, POINTER, probes),
	FIELD_OF(gpu_record, replay_loop, POINTER, replay_loop),
	FIELD_LIST(gpu_record, known_bugs, known_bug),
	FIELD_OF(gpu_record, fuzz, POINTER, fuzz),
	FIELD_OF(gpu_record, device, OBJECT, device),
	FIELD_OF(gpu_record, board, OBJECT, board),
	FIELD_OF(gpu_record, health, OBJECT, health),
	FIELD_VALUES(gpu_record, libraries, TEXT));

SCHEMA(record,
	FIELD(record, format, TEXT),
	FIELD(record, version, COUNT),
	FIELD(record, command, TEXT),
	FIELD_NAMED(record, kind, record_kind),
	FIELD(record, tool_version, TEXT),
	FIELD_VALUES(record, argv, TEXT),
	FIELD(record, started, TEXT),
	FIELD(record, seconds, REAL),
	FIELD_OF(record, host, OBJECT, host),
	FIELD_NAMED(record, verdict, verdict),
	FIELD_NAMED(record, code, code),
	FIELD(record, reason, TEXT),
	FIELD(record, complete, BOOL),
	FIELD(record, injected, BOOL),
	FIELD(record, simulated, BOOL),
	FIELD(record, seed, HEX),
	FIELD(record, level, TEXT),
	FIELD(record, jit_level, READING),
	FIELD_NAMED(record, untried, untried),
	FIELD(record, repeat, TEXT),
	FIELD_LIST(record, warnings, note),
	FIELD_LIST(record, problems, note),
	FIELD_LIST(record, remarks, note),
	FIELD_OF(record, driver, OBJECT, driver),
	FIELD_VALUES(record, unseen_gpus, TEXT),
	FIELD_LIST(record, nvlink_cards, nvlink_card),
	FIELD_LIST(record, gpus, gpu_record),
	FIELD_LIST(record, topology, peer_path),
	FIELD_LIST(record, links, peer_link),
	FIELD_LIST(record, load_periods, load_period),
	FIELD_OF(record, comparison, POINTER, comparison),
	FIELD_OF(record, doctor, POINTER, doctor),
	FIELD_LIST(record, rounds, record),
	FIELD_NAMED(record, stage, stage));

/* Takes ownership of the note's reason. */
static void keep_if_first(note_list *notes, struct note note)
{
	if (notes_find(notes, note.code))
		free(note.reason);
	else
		*LIST_ADD(*notes) = note;
}

void notes_add(note_list *notes, enum code code, const char *format, ...)
{
	FORMAT_ARGUMENTS(reason, format);
	keep_if_first(notes, (struct note){code, reason});
}

void notes_add_of_link(note_list *notes, enum code code, const char *format, ...)
{
	FORMAT_ARGUMENTS(reason, format);
	keep_if_first(notes, (struct note){code, reason, true});
}

void notes_add_copy(note_list *notes, const struct note *note)
{
	keep_if_first(notes, (struct note){note->code, text_copy(text_or(note->reason, "")),
					   note->between_gpus});
}

void notes_join(note_list *notes, enum code code, const char *format, ...)
{
	FORMAT_ARGUMENTS(reason, format);
	LIST_EACH(struct note, note, *notes)
		if (note->code == code)
			text_append(&note->reason, "; %s", reason);
	notes_add(notes, code, "%s", reason);
	free(reason);
}

void notes_add_error(note_list *notes, const struct error *error)
{
	keep_if_first(notes,
		      (struct note){error->code, text_copy(error->reason), error->between_gpus});
}

const struct note *notes_find(const note_list *notes, enum code code)
{
	LIST_EACH(const struct note, note, *notes)
		if (note->code == code)
			return note;
	return NULL;
}

struct note *notes_worst(const note_list *notes)
{
	struct note *worst = NULL;

	LIST_EACH(struct note, note, *notes)
		if (!worst || code_outranks(note->code, worst->code))
			worst = note;
	return worst;
}

void notes_free(note_list *notes)
{
	schema_free_list(&note_schema, notes);
}

bool record_is_stress(const struct record *record)
{
	return text_equal(record->command, "stress");
}

const struct gpu_record *gpu_with_index(const struct record *record, uint64_t index)
{
	LIST_EACH(const struct gpu_record, gpu, record->gpus)
		if (gpu->index == index)
			return gpu;
	return NULL;
}

const struct gpu_record *gpu_with_uuid(const struct record *record, const char *uuid)
{
	LIST_EACH(const struct gpu_record, gpu, record->gpus)
		if (text_equal(gpu->uuid, uuid))
			return gpu;
	return NULL;
}

unsigned int device_capability(const struct device *device)
{
	char *rest;
	const unsigned long major = strtoul(text_or(device->compute_capability, ""), &rest, 10);

	return (unsigned int)(10 * major + (*rest == '.' ? strtoul(rest + 1, NULL, 10) : 0));
}

double device_bus_gbps(const struct device *device)
{
	const double gbps = 2 * device->memory_mhz * real_of(device->bus_bits) / 8 / 1000;

	return gbps > 0 ? gbps : NAN;
}

bool tested_only_cache(const struct gpu_record *gpu)
{
	return gpu->memory.tested_bytes / L2_MULTIPLE < or_zero(gpu->device.l2_bytes);
}

bool record_is_simulated(const struct record *record)
{
	LIST_EACH(const struct gpu_record, gpu, record->gpus)
		if (gpu->simulated)
			return true;
	return record->simulated;
}

bool record_is_empty(const struct record *record)
{
	return record->gpus.count == 0 && !record->comparison;
}
