/* How the children's messages enter the record. */
#include <math.h>

#include "analysis/health/counters.h"
#include "analysis/health/series.h"
#include "analysis/load_steps.h"
#include "base/clock.h"
#include "run/children.h"

static bool take(const json_t *message, const char *key, const struct schema *schema, void *object,
		 struct error *error)
{
	return schema_read(schema, object, json_object_get(message, key), error);
}

bool handle_finder(struct run_state *run, const json_t *message, struct error *error)
{
	return take(message, KEY_RECORD, &record_schema, run->record, error) &&
	       message_take_problems(message, &run->record->problems, error);
}

bool handle_worker(struct run_state *run, uint64_t index, const json_t *message,
		   struct error *error)
{
	struct gpu_record *gpu = &run->record->gpus.items[index];
	struct slot *slot = &run->slots.items[index];
	const bool ok = take(message, KEY_GPU, &gpu_record_schema, gpu, error) &&
			take(message, KEY_PROGRESS, &progress_schema, &slot->progress, error) &&
			message_take_problems(message, &gpu->problems, error);

	if (gpu_has_wrong_data(gpu) && isnan(gpu->onset.seconds))
		gpu->onset =
			(struct onset){clock_now() - run->started, gpu->load_seconds,
				       slot->reading.core_celsius, slot->reading.memory_celsius};
	count_gpus_in_step(run->record, gpu);
	/* However short the run, it gets one reading under load. */
	if (slot->progress.phase == PHASE_WORKING && !slot->has_worked) {
		slot->has_worked = true;
		child_order(&run->watcher, ORDER_GO, clock_now());
	}
	slot->worked_since_reading |= slot->progress.phase == PHASE_WORKING;
	return ok;
}

static void take_inventory(struct run_state *run, const json_t *message)
{
	const json_t *cards = json_object_get(message, KEY_CARDS);

	run->has_inventory = true;
	text_set(&run->nvml_version, json_string_value(json_object_get(message, KEY_VERSION)));
	for (size_t i = 0; i < json_array_size(cards); i++) {
		const json_t *card = json_array_get(cards, i);

		if (json_is_string(card))
			texts_add(&run->card_uuids, "%s", json_string_value(card));
		run->lost_cards += json_is_null(card);
		run->silent_cards += json_is_false(card);
	}
}

static void count_xid(struct health *health, uint64_t code)
{
	LIST_EACH(struct xid, xid, health->xids) {
		if (xid->code == code) {
			xid->count++;
			return;
		}
	}
	*LIST_ADD(health->xids) = (struct xid){code, 1};
}

static void add_reading(const struct run_state *run, struct slot *slot, struct health *health,
			bool was_slowed)
{
	const double now = clock_now();
	const bool at_work = slot_is_at_work(run, slot);

	if (!at_work && !slot->worked_since_reading)
		return;
	series_add(health, &(struct timed_reading){
				   .reading = slot->reading,
				   .seconds = now - run->started,
				   /* A longer gap means that we were stopped, and the card idle. */
				   .interval = fmin(now - slot->read_at, 1),
				   .gbps = slot->progress.gbps,
				   .under_load = slot->worked_since_reading,
				   .was_slowed = was_slowed,
			   });
	slot->read_at = now;
	slot->worked_since_reading = at_work && slot->progress.phase == PHASE_WORKING;
}

static bool take_counters(const json_t *message, struct slot *slot, struct health *health,
			  struct error *error)
{
	const double now = clock_now();
	struct counters counters;

	if (!take(message, KEY_AFTER, &counters_schema, schema_init(&counters_schema, &counters),
		  error))
		return false;
	slot->has_counters = counters_update(health, &counters, now - slot->counted_at);
	slot->counted_at = slot->has_counters ? now : slot->counted_at;
	return true;
}

/* NVML knows only the whole card's memory, so CUDA's total is kept. */
static bool take_board(const json_t *message, struct gpu_record *gpu, struct error *error)
{
	const uint64_t total_bytes = gpu->memory.total_bytes;
	const bool ok = take(message, KEY_GPU, &gpu_record_schema, gpu, error);

	gpu->memory.total_bytes = total_bytes;
	if (gpu->device.mig)
		gpu->memory.free_bytes = gpu->memory.cache_bytes = UNKNOWN;
	/* A guest's NVML may count the hypervisor's reserve as used. */
	if (gpu->device.mig || gpu->board.vgpu)
		gpu->memory.others_bytes = UNKNOWN;
	return ok;
}

static bool handle_card(struct run_state *run, uint64_t index, const json_t *message,
			struct error *error)
{
	struct gpu_record *gpu = &run->record->gpus.items[index];
	struct slot *slot = &run->slots.items[index];
	const json_t *xid = json_object_get(message, KEY_XID);
	const json_t *xids_watched = json_object_get(message, KEY_XIDS_WATCHED);
	const json_t *inforom_damaged = json_object_get(message, KEY_INFOROM_DAMAGED);
	const bool was_slowed = slot->reading.hardware_slowdown == ANSWER_YES;

	if (json_is_true(json_object_get(message, KEY_LOST)))
		notes_add(&gpu->problems, CODE_MISSING,
			  "the driver has lost the GPU; check its power and seating, and reboot");
	if (xids_watched)
		gpu->health.xids_watched = answer_of(json_is_true(xids_watched));
	if (json_is_boolean(inforom_damaged))
		gpu->board.inforom_damaged = answer_of(json_is_true(inforom_damaged));
	if (xid)
		count_xid(&gpu->health, (uint64_t)json_integer_value(xid));
	if (!take(message, KEY_READING, &reading_schema, &slot->reading, error))
		return false;
	if (json_object_get(message, KEY_READING))
		add_reading(run, slot, &gpu->health, was_slowed);
	if (json_object_get(message, KEY_AFTER) &&
	    !take_counters(message, slot, &gpu->health, error))
		return false;
	return (!json_object_get(message, KEY_GPU) || take_board(message, gpu, error)) &&
	       take(message, KEY_IDLE, &reading_schema, &gpu->health.idle, error) &&
	       take(message, KEY_BEFORE, &counters_schema, &gpu->health.before, error);
}

static bool take_path(struct record *record, const json_t *message, struct error *error)
{
	struct peer_path path = {0};

	if (!take(message, KEY_PATH, &peer_path_schema, &path, error) ||
	    larger(path.from, path.to) >= record->gpus.count)
		return false;
	path.from = record->gpus.items[path.from].index;
	path.to = record->gpus.items[path.to].index;
	*LIST_ADD(record->topology) = path;
	return true;
}

bool handle_watcher(struct run_state *run, const json_t *message, struct error *error)
{
	const json_t *slot = json_object_get(message, KEY_SLOT);

	if (json_object_get(message, KEY_CARDS)) {
		take_inventory(run, message);
		return take(message, KEY_RECORD, &record_schema, run->record, error);
	}
	if (json_object_get(message, KEY_PATH))
		return take_path(run->record, message, error);
	run->watcher_ready |= json_is_true(json_object_get(message, KEY_READY));
	return !slot || ((uint64_t)json_integer_value(slot) < run->slots.count &&
			 handle_card(run, (uint64_t)json_integer_value(slot), message, error));
}
