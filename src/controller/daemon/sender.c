#include "controller/daemon/sender.h"

#define FRAGMENT (256 * KIB)

struct message {
	TAILQ_ENTRY(message) next;
	struct buf text;
	json_t *parts; /* in its place, for a large one */
	size_t parts_sent;
};

void sender_init(struct sender *sender)
{
	TAILQ_INIT(&sender->messages);
}

static void message_free(void *object)
{
	struct message *message = object;

	buf_free(&message->text);
	json_decref(message->parts);
	free(message);
}

static struct message *take_first(struct sender *sender)
{
	struct message *message = TAILQ_FIRST(&sender->messages);

	TAILQ_REMOVE(&sender->messages, message, next);
	return message;
}

bool sender_add(struct sender *sender, const json_t *frame, size_t limit)
{
	struct message *message = xalloc(sizeof *message);
	size_t length;

	message->parts = json_write_or_split(&message->text, frame, FRAGMENT, &length);
	if (length > limit) {
		message_free(message);
		return false;
	}
	TAILQ_INSERT_TAIL(&sender->messages, message, next);
	sender->bytes += length;
	return true;
}

static void send_fragment(struct sender *sender, struct message *message, struct websocket *socket)
{
	SCOPED(buf_free) struct buf text = { 0 };
	size_t count = json_array_size(message->parts);
	bool first = message->parts_sent == 0;

	for (; message->parts_sent < count && text.len < FRAGMENT; message->parts_sent++) {
		json_write(&text, json_array_get(message->parts, message->parts_sent));
		json_array_set_new(message->parts, message->parts_sent, json_null());
	}

	bool last = message->parts_sent == count;
	websocket_send_fragment(socket, (struct bytes){ text.data, text.len }, first, last);
	sender->bytes -= text.len;
	if (last)
		message_free(take_first(sender));
}

void sender_step(struct sender *sender, struct websocket *socket)
{
	SCOPED(arena_free) struct arena a = { 0 };
	struct strings texts = { 0 };
	struct message *message;

	while ((message = TAILQ_FIRST(&sender->messages)) && !message->parts) {
		arena_defer(&a, message_free, take_first(sender));
		strings_add(&a, &texts, message->text.data);
		sender->bytes -= message->text.len;
	}
	if (texts.count)
		websocket_send_all(socket, texts);
	else if (message)
		send_fragment(sender, message, socket);
}

void sender_clear(struct sender *sender)
{
	while (!TAILQ_EMPTY(&sender->messages))
		message_free(take_first(sender));
	sender->bytes = 0;
}
