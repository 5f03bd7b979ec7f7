#include "record/investigation.h"

const char *const cause_names[] = {CAUSES(AS_NAME)};
static const char *const experiment_names[] = {EXPERIMENTS(AS_NAME)};
static const char *const transfer_method_names[] = {"kernel", "copy-engine", "upload", "download",
						    unknown_name};

SCHEMA(rereads,
	FIELD(rereads, sms, COUNT),
	FIELD(rereads, wrong_sms, COUNT),
	FIELD(rereads, wrong_sm, READING),
	FIELD(rereads, wrong, ANSWER),
	FIELD(rereads, engine_wrong, ANSWER));

SCHEMA(error_count,
	FIELD(error_count, tried, COUNT),
	FIELD(error_count, wrong, COUNT));

SCHEMA(readers,
	FIELD(readers, sm, READING),
	FIELD_OF(readers, reads, OBJECT, error_count),
	FIELD_OF(readers, others, OBJECT, error_count));

SCHEMA(host_trial,
	FIELD_OF(host_trial, place, OBJECT, error_count),
	FIELD_OF(host_trial, others, OBJECT, error_count));

SCHEMA(cell_trial,
	FIELD(cell_trial, offset, OFFSET),
	FIELD(cell_trial, bit, READING),
	FIELD(cell_trial, writes, COUNT),
	FIELD(cell_trial, dropped_writes, COUNT),
	FIELD(cell_trial, neighbours_dropped, COUNT),
	FIELD(cell_trial, wrong, COUNT),
	FIELD(cell_trial, neighbours_wrong, COUNT),
	FIELD(cell_trial, wrong_in_cache, COUNT),
	FIELD(cell_trial, stuck_bits, WORD),
	FIELD(cell_trial, stuck_values, WORD),
	FIELD_OF(cell_trial, at_once, OBJECT, error_count),
	FIELD_OF(cell_trial, disturbed, OBJECT, error_count),
	FIELD_OF(cell_trial, waited, OBJECT, error_count),
	FIELD(cell_trial, waited_seconds, REAL),
	FIELD(cell_trial, decayed_bits, WORD),
	FIELD(cell_trial, overwritten, COUNT));

SCHEMA(round_counts,
	FIELD(round_counts, rounds, COUNT),
	FIELD(round_counts, failed, COUNT));

SCHEMA(replays,
	FIELD(replays, rounds, COUNT),
	FIELD(replays, failed, COUNT),
	FIELD(replays, same_cell, COUNT),
	FIELD(replays, same_sm, COUNT),
	FIELD(replays, same_mover, COUNT),
	FIELD(replays, stored, COUNT),
	FIELD(replays, fleeting, COUNT));

SCHEMA(jit_trial,
	FIELD(jit_trial, level, READING),
	FIELD(jit_trial, other_level, READING),
	FIELD(jit_trial, rounds, COUNT),
	FIELD(jit_trial, failed, COUNT),
	FIELD(jit_trial, failed_widely, COUNT),
	FIELD(jit_trial, other_failed, COUNT),
	FIELD(jit_trial, always_alike, BOOL),
	FIELD(jit_trial, places, COUNT),
	FIELD(jit_trial, sms, COUNT));

SCHEMA(survey,
	FIELD(survey, rounds, COUNT),
	FIELD_OF(survey, words, OBJECT, error_count),
	FIELD_OF(survey, parts, OBJECT, error_count),
	FIELD_OF(survey, extent, OBJECT, fault_extent));

SCHEMA(error_traits,
	FIELD(error_traits, count, COUNT),
	FIELD(error_traits, sweeps, COUNT),
	FIELD(error_traits, misplaced, COUNT),
	FIELD(error_traits, slight, COUNT),
	FIELD(error_traits, wires, COUNT),
	FIELD(error_traits, wire, READING),
	FIELD(error_traits, on_wire, COUNT),
	FIELD(error_traits, wire_positions, COUNT),
	FIELD(error_traits, sms, COUNT),
	FIELD(error_traits, sm, READING));

SCHEMA(memory_map,
	FIELD_OF(memory_map, words, OBJECT, error_count),
	FIELD_OF(memory_map, sectors, OBJECT, error_count),
	FIELD_OF(memory_map, wrong, OBJECT, error_traits));

SCHEMA(traffic,
	FIELD(traffic, rounds, COUNT),
	FIELD(traffic, on_every_sm, BOOL),
	FIELD(traffic, cpu_words, COUNT),
	FIELD(traffic, repeats, COUNT),
	FIELD(traffic, unclear, COUNT),
	FIELD_OF(traffic, misread, OBJECT, error_traits),
	FIELD_OF(traffic, misdownloaded, OBJECT, error_traits),
	FIELD_OF(traffic, stored_by_driver, OBJECT, error_traits),
	FIELD_OF(traffic, stored_by_kernel, OBJECT, error_traits),
	FIELD_OF(traffic, copied, OBJECT, error_traits));

SCHEMA(link_trial,
	FIELD_OF(link_trial, transfers, OBJECT, error_count),
	FIELD_OF(link_trial, kernels, OBJECT, error_count),
	FIELD(link_trial, places, COUNT),
	FIELD(link_trial, positions, COUNT),
	FIELD_OF(link_trial, direct, OBJECT, error_count),
	FIELD(link_trial, unlike_places, COUNT),
	FIELD_OF(link_trial, on_device, OBJECT, error_count));

SCHEMA(investigation,
	FIELD_OF(investigation, fault, OBJECT, fault),
	FIELD_NAMED(investigation, moved_by, transfer_method),
	FIELD(investigation, age_seconds, REAL),
	FIELD(investigation, is_credible, BOOL),
	FIELD(investigation, is_injected, BOOL),
	FIELD(investigation, multiprocessors, READING),
	FIELD(investigation, words_before, COUNT),
	FIELD(investigation, places_so_far, COUNT),
	FIELD(investigation, earlier_inquiries, COUNT),
	FIELD(investigation, later_words, COUNT),
	FIELD(investigation, bad_words, COUNT),
	FIELD(investigation, bits, WORD),
	FIELD(investigation, sms, COUNT),
	FIELD(investigation, lowest_offset, HEX),
	FIELD(investigation, highest_offset, HEX),
	FIELD(investigation, is_old_value, BOOL),
	FIELD(investigation, meant_for, OFFSET),
	FIELD_OF(investigation, as_it_lies, OBJECT, rereads),
	FIELD(investigation, evicted, BOOL),
	FIELD_OF(investigation, after_eviction, OBJECT, rereads),
	FIELD(investigation, host_buffer_wrong, ANSWER),
	FIELD_OF(investigation, host, OBJECT, host_trial),
	FIELD_BITS(investigation, experiments, experiment),
	FIELD(investigation, is_complete, BOOL),
	FIELD_OF(investigation, replays, OBJECT, replays),
	FIELD_OF(investigation, survey, OBJECT, survey),
	FIELD_OF(investigation, after_rewrite, OBJECT, rereads),
	FIELD_OF(investigation, readers, OBJECT, readers),
	FIELD_OF(investigation, link, OBJECT, link_trial),
	FIELD_OF(investigation, cell, OBJECT, cell_trial),
	FIELD(investigation, alias, OFFSET),
	FIELD_OF(investigation, map, OBJECT, memory_map),
	FIELD_OF(investigation, cache_only, OBJECT, round_counts),
	FIELD_OF(investigation, traffic, OBJECT, traffic),
	FIELD_OF(investigation, kernel_only, OBJECT, replays),
	FIELD_OF(investigation, jit, OBJECT, jit_trial));

SCHEMA(diagnosis,
	FIELD_NAMED(diagnosis, cause, cause),
	FIELD_BITS(diagnosis, open, cause),
	FIELD(diagnosis, sm, READING),
	FIELD_NAMED(diagnosis, unit, sm_unit),
	FIELD_VALUES(diagnosis, evidence, TEXT),
	FIELD_VALUES(diagnosis, advice, TEXT),
	FIELD(diagnosis, repeat, TEXT));
