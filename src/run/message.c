#include "run/message.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/file.h"

json_t *message_new(void)
{
	return allocated(json_object());
}

json_t *message_put(json_t *message, const char *key, json_t *value)
{
	return allocated(json_object_set_new(message, key, value) == 0 ? message : NULL);
}

void message_append(json_t *list, json_t *value)
{
	allocated(json_array_append_new(list, value) == 0 ? list : NULL);
}

void message_put_problems(json_t *message, const note_list *problems, const struct error *error)
{
	json_t *list = allocated(json_array());

	if (error->code != CODE_NONE)
		message_append(list, schema_write(&note_schema,
						  &(struct note){error->code, (char *)error->reason,
								 error->between_gpus}));
	LIST_EACH(const struct note, note, *problems)
		message_append(list, schema_write(&note_schema, note));
	message_put(message, KEY_PROBLEMS, list);
}

bool message_take_problems(const json_t *message, note_list *problems, struct error *error)
{
	const json_t *list = json_object_get(message, KEY_PROBLEMS);
	bool ok = true;

	for (size_t i = 0; ok && i < json_array_size(list); i++) {
		struct note note = {0};

		ok = schema_read(&note_schema, &note, json_array_get(list, i), error);
		if (ok)
			notes_add_copy(problems, &note);
		free(note.reason);
	}
	return ok;
}

bool message_send(int descriptor, json_t *message)
{
	char *line = allocated(json_dumps(message, JSON_COMPACT));
	const size_t length = strlen(line);

	line[length] = '\n';
	const bool sent = write_all(descriptor, line, length + 1);

	free(line);
	json_decref(message);
	return sent;
}

void reader_fill(struct line_reader *reader)
{
	enum { CHUNK = 1 << 16 };
	struct pollfd ready = {reader->descriptor, POLLIN};

	/* The reads are bounded, so that a child that writes without end cannot block us. */
	for (int i = 0; i < 64 && reader->descriptor >= 0 && poll(&ready, 1, 0) > 0; i++) {
		reader->bytes = reallocate(reader->bytes, reader->size + CHUNK, 1);

		const ssize_t length =
			read(reader->descriptor, reader->bytes + reader->size, CHUNK);

		if (length > 0) {
			reader->size += (size_t)length;
		} else if (length == 0 || errno != EINTR) {
			(void)close(reader->descriptor);
			reader->descriptor = -1;
		}
	}
}

char *reader_line(struct line_reader *reader)
{
	const char *end = reader->size ? memchr(reader->bytes, '\n', reader->size) : NULL;

	if (!end)
		return NULL;

	const size_t length = (size_t)(end - reader->bytes);
	char *line = copy_of_bytes(reader->bytes, length);

	reader->size -= length + 1;
	memmove(reader->bytes, end + 1, reader->size);
	return line;
}

void reader_close(struct line_reader *reader)
{
	if (reader->descriptor >= 0)
		(void)close(reader->descriptor);
	free(reader->bytes);
	*reader = (struct line_reader){.descriptor = -1};
}

json_t *parent_receive(void)
{
	json_t *message = json_loadfd(PARENT_DESCRIPTOR, JSON_DISABLE_EOF_CHECK, NULL);
	char line_end;

	if (message && read(PARENT_DESCRIPTOR, &line_end, 1) == 1)
		return message;
	json_decref(message);
	return NULL;
}

struct order parent_listen(double seconds)
{
	struct pollfd ready = {PARENT_DESCRIPTOR, POLLIN};
	struct order order;

	if (poll(&ready, 1, seconds > 0 ? (int)ceil(seconds * 1000) : 0) <= 0)
		return (struct order){ORDER_NONE};
	return read(PARENT_DESCRIPTOR, &order, sizeof(order)) == sizeof(order)
		       ? order
		       : (struct order){ORDER_STOP};
}

void parent_send_done(json_t *message)
{
	/* If the parent has gone there is nobody left to tell. */
	(void)message_send(PARENT_DESCRIPTOR, message_put(message, KEY_DONE, json_true()));
}
