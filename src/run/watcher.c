/*
 * The watcher lists every card, learns from the parent which to watch, describes those and reads
 * their counters, samples them until told to stop, and reads the counters again.
 */
#include <stdlib.h>

#include "base/alloc.h"
#include "base/clock.h"
#include "run/message.h"
#include "run/roles.h"
#include "telemetry/nvlink.h"
#include "telemetry/readings.h"

/* Counters are slow to read, but a record that a power cut ends should have recent ones. */
#define COUNTER_SECONDS 10.0

struct watcher {
	struct nvml nvml;
	card_list cards;
	LIST_OF(struct card *) slots; /* the parent's GPUs, in its order */
	struct card absent;	      /* used for a GPU that NVML does not know */
	nvml_events events;
	uint64_t inforoms_checked;
	bool parent_gone;
};

static void send_message(struct watcher *watcher, json_t *message)
{
	watcher->parent_gone |= !message_send(PARENT_DESCRIPTOR, message);
}

static void send_for_slot(struct watcher *watcher, uint64_t slot, const char *key, json_t *value)
{
	json_t *message = message_put(message_new(), key, value);

	message_put(message, KEY_LOST, json_boolean(watcher->slots.items[slot]->lost));
	send_message(watcher, message_put(message, KEY_SLOT, json_integer((json_int_t)slot)));
}

/* A card's links are judged against the other cards', so unselected cards are read too. */
static json_t *survey_nvlinks(struct watcher *watcher)
{
	static const char *const parts[] = {RUN_KEY(nvlink_cards), NULL};
	struct record record;
	bool any_links = false;

	schema_init(&record_schema, &record);
	LIST_EACH(struct card, card, watcher->cards) {
		if (!card->uuid)
			continue;

		struct nvlink_card *survey =
			schema_init(&nvlink_card_schema, LIST_ADD(record.nvlink_cards));

		card_survey_nvlinks(card, survey);
		any_links |= survey->up != UNKNOWN || survey->fabric != FABRIC_UNKNOWN;
	}

	json_t *json =
		any_links ? schema_write_some(&record_schema, &record, parts) : message_new();

	schema_clear(&record_schema, &record);
	return json;
}

static void send_inventory(struct watcher *watcher)
{
	json_t *cards = allocated(json_array());
	char version[96] = "";

	LIST_EACH(const struct card, card, watcher->cards)
		if (card->lost || card->silent)
			message_append(cards, card->lost ? json_null() : json_false());
		else if (card->uuid)
			message_append(cards, json_string(card->uuid));

	json_t *message = message_put(message_new(), KEY_CARDS, cards);

	if (NVML_GOT(&watcher->nvml, driver_version, version, sizeof(version) - 1))
		message_put(message, KEY_VERSION, json_string(version));
	send_message(watcher, message_put(message, KEY_RECORD, survey_nvlinks(watcher)));
}

static struct card *card_with(struct watcher *watcher, const char *uuid)
{
	LIST_EACH(struct card, card, watcher->cards)
		if (text_equal(card->uuid, uuid))
			return card;
	return &watcher->absent;
}

static void receive_slots(struct watcher *watcher)
{
	json_t *message = parent_receive();
	const json_t *uuids = json_object_get(message, KEY_CARDS);

	watcher->parent_gone |= !message;
	for (size_t i = 0; i < json_array_size(uuids); i++)
		*LIST_ADD(watcher->slots) =
			card_with(watcher, json_string_value(json_array_get(uuids, i)));
	json_decref(message);
}

static void send_counters(struct watcher *watcher, const char *key)
{
	for (uint64_t slot = 0; slot < watcher->slots.count; slot++) {
		struct counters counters;

		card_read_counters(watcher->slots.items[slot], &counters);
		send_for_slot(watcher, slot, key, schema_write(&counters_schema, &counters));
	}
}

static void send_readings(struct watcher *watcher, const char *key)
{
	for (uint64_t slot = 0; slot < watcher->slots.count; slot++) {
		struct reading reading;

		card_read_sensors(watcher->slots.items[slot], &reading);
		send_for_slot(watcher, slot, key, schema_write(&reading_schema, &reading));
	}
}

static void send_boards(struct watcher *watcher)
{
	static const char *const parts[] = {GPU_KEY(serial), GPU_KEY(board), GPU_KEY(memory), NULL};

	for (uint64_t slot = 0; slot < watcher->slots.count; slot++) {
		struct gpu_record gpu;

		card_describe(watcher->slots.items[slot], schema_init(&gpu_record_schema, &gpu));
		send_for_slot(watcher, slot, KEY_GPU,
			      schema_write_some(&gpu_record_schema, &gpu, parts));
		schema_clear(&gpu_record_schema, &gpu);
	}
}

static void send_paths(struct watcher *watcher)
{
	for (uint64_t from = 0; from < watcher->slots.count; from++) {
		for (uint64_t to = from + 1; to < watcher->slots.count; to++) {
			struct peer_path path = {from, to};

			card_path(watcher->slots.items[from], watcher->slots.items[to], &path);
			send_message(watcher, message_put(message_new(), KEY_PATH,
							  schema_write(&peer_path_schema, &path)));
		}
	}
}

static void listen_for_xids(struct watcher *watcher)
{
	bool listening = false;

	if (!NVML_GOT(&watcher->nvml, events_create, &watcher->events))
		watcher->events = NULL;
	for (uint64_t slot = 0; slot < watcher->slots.count; slot++) {
		const bool is_registered =
			watcher->events && CARD_ASK(watcher->slots.items[slot], events_register,
						    MONITOR_EVENT_XID, watcher->events);

		send_for_slot(watcher, slot, KEY_XIDS_WATCHED, json_boolean(is_registered));
		listening |= is_registered;
	}
	if (watcher->events && !listening && NVML_GOT(&watcher->nvml, events_free, watcher->events))
		watcher->events = NULL;
}

/* False if none was waiting. */
static bool send_next_xid(struct watcher *watcher)
{
	struct nvml_event event;
	const nvml_status status =
		NVML_CALL(&watcher->nvml, events_wait, watcher->events, &event, 0);

	for (uint64_t slot = 0; slot < watcher->slots.count; slot++) {
		if (status != MONITOR_OK && status != MONITOR_TIMEOUT)
			send_for_slot(watcher, slot, KEY_XIDS_WATCHED, json_false());
		else if (status == MONITOR_OK && event.type == MONITOR_EVENT_XID &&
			 event.device == watcher->slots.items[slot]->device)
			send_for_slot(watcher, slot, KEY_XID, json_integer((json_int_t)event.data));
	}
	return status == MONITOR_OK;
}

static void send_xids(struct watcher *watcher)
{
	/* The loop is bounded, since a dying card can raise Xids faster than they are read. */
	for (int i = 0; i < 64 && watcher->events && send_next_xid(watcher); i++)
		continue;
}

/* False if every card has had its turn. */
static bool check_next_inforom(struct watcher *watcher)
{
	if (watcher->inforoms_checked == watcher->slots.count)
		return false;

	const uint64_t slot = watcher->inforoms_checked++;
	const enum answer damaged = card_inforom_is_damaged(watcher->slots.items[slot]);

	/* Even with no answer, since this may be the last call and may find the card lost. */
	send_for_slot(watcher, slot, KEY_INFOROM_DAMAGED,
		      damaged == ANSWER_UNKNOWN ? json_null()
						: json_boolean(damaged == ANSWER_YES));
	return true;
}

/* ORDER_GO says that a GPU has begun its work, and cuts the wait short for a reading at once. */
static void watch(struct watcher *watcher)
{
	const double started = clock_now();
	double counted_at = started;

	while (!watcher->parent_gone) {
		/* Readings are frequent at first, since a quick check's load lasts only 0.2 s. */
		const struct order order = parent_listen(clock_now() - started < 3 ? 0.05 : 0.5);

		if (order.kind == ORDER_STOP)
			return;
		send_readings(watcher, KEY_READING);
		send_xids(watcher);
		/* Checking an InfoROM takes 70 ms, for which nothing waits while the GPU works. */
		if (order.kind == ORDER_GO)
			check_next_inforom(watcher);
		if (clock_now() - counted_at >= COUNTER_SECONDS) {
			send_counters(watcher, KEY_AFTER);
			counted_at = clock_now();
		}
	}
}

void watcher_run(const struct job *job)
{
	struct watcher watcher = {.absent.nvml = &(struct nvml){0}};

	if (nvml_load(&watcher.nvml))
		cards_list(&watcher.nvml, &watcher.cards);
	send_inventory(&watcher);
	receive_slots(&watcher);
	send_boards(&watcher);
	send_paths(&watcher);
	send_readings(&watcher, KEY_IDLE);
	send_counters(&watcher, KEY_BEFORE);
	if (job->workload != WORKLOAD_NONE)
		listen_for_xids(&watcher);
	send_message(&watcher, message_put(message_new(), KEY_READY, json_true()));
	if (job->workload != WORKLOAD_NONE) {
		watch(&watcher);
		send_counters(&watcher, KEY_AFTER);
		send_xids(&watcher);
	}
	while (check_next_inforom(&watcher))
		continue;
	/* NVML is left as it is: shutting it down takes time, and the process is at its end. */
	parent_send_done(message_new());
	free(watcher.slots.items);
	cards_free(&watcher.cards);
}
