/* What passes between the parent and its children: one JSON object on each line. */
#ifndef RUN_MESSAGE_H
#define RUN_MESSAGE_H

#include "record/record.h"
#include "workload/engine/session.h"

/* A child's end of the socket to its parent. Its job comes on standard input. */
enum { PARENT_DESCRIPTOR = 3 };

/*
 * The keys of a message. "record", "gpu" and "progress" hold parts of those structs, which
 * replace the same parts in the parent.
 */
#define KEY_RECORD "record"
#define KEY_GPU "gpu"
#define KEY_SLOT "slot" /* which of the selected GPUs a watcher means */
#define KEY_PROGRESS "progress"
#define KEY_READING "reading"
#define KEY_IDLE "idle"
#define KEY_VERSION "version"
#define KEY_BEFORE "before"
#define KEY_AFTER "after"
#define KEY_XID "xid"
#define KEY_XIDS_WATCHED "xids_watched"
#define KEY_INFOROM_DAMAGED "inforom_damaged"
#define KEY_LOST "lost"
#define KEY_CARDS "cards" /* all UUIDs; null for a lost card, false for one that is silent */
#define KEY_PATH "path"	  /* between two slots */
#define KEY_INDEX "index" /* which GPU the peers process means */
#define KEY_STEP "step"
#define KEY_LINK "link"
#define KEY_FAILURE "failure" /* an error in the current step */
#define KEY_GROUP_SIZE "group_size"
#define KEY_COMPLETE "complete"
#define KEY_PROBLEMS "problems"
#define KEY_READY "ready"
#define KEY_DONE "done"

json_t *message_new(void);

/* Takes over the value, and gives the message back. */
json_t *message_put(json_t *message, const char *key, json_t *value);
void message_append(json_t *list, json_t *value);
void message_put_problems(json_t *message, const note_list *problems, const struct error *error);

bool message_take_problems(const json_t *message, note_list *problems, struct error *error);

/* Frees the message. False if the other end has gone. */
bool message_send(int descriptor, json_t *message);

/* Reads lines from a descriptor without blocking. */
struct line_reader {
	int descriptor; /* -1 once the other end has closed */
	char *bytes;
	size_t size;
};

void reader_fill(struct line_reader *reader);

/* The next whole line, which the caller frees, or NULL. */
char *reader_line(struct line_reader *reader);
void reader_close(struct line_reader *reader);

/* For a child: waits for a message of its parent's, which the caller frees. NULL if it hung up. */
json_t *parent_receive(void);

/* For a child: waits so long for an order. The parent says "stop" by hanging up. */
struct order parent_listen(double seconds);

/* Sends a child's last message, and frees it. */
void parent_send_done(json_t *message);

#endif
