#include "controller/daemon/sender.h"

#include "base/clock.h"

/* Fragments grow with their message, since some clients copy all that they have for each. */
#define FRAGMENT (256 * KIB)
#define LARGEST_FRAGMENT (4 * MIB)
/* Reading a promised value may cost far more than its text shows. */
#define READING_TIME 5

struct message {
	TAILQ_ENTRY(message) next;
	size_t length; /* as it was added */
	struct buf text;
	size_t sent; /* of that */
	size_t sent_in_all;
	json_t *parts; /* that follow the text, or NULL */
	size_t parts_taken;
	char *failure; /* the keys that say why a promise was not kept */
};

void sender_init(struct sender *sender)
{
	TAILQ_INIT(&sender->messages);
}

bool sender_is_empty(const struct sender *sender)
{
	return TAILQ_EMPTY(&sender->messages);
}

size_t sender_backlog(const struct sender *sender)
{
	return sender_is_empty(sender) ? 0 : sender->bytes - TAILQ_FIRST(&sender->messages)->length;
}

static void message_free(void *object)
{
	struct message *message = object;

	buf_free(&message->text);
	json_decref(message->parts);
	free(message->failure);
	free(message);
}

static struct message *take_first(struct sender *sender)
{
	struct message *message = TAILQ_FIRST(&sender->messages);

	TAILQ_REMOVE(&sender->messages, message, next);
	sender->bytes -= message->length;
	return message;
}

bool sender_add(struct sender *sender, const json_t *frame, size_t limit)
{
	struct message *message = xalloc(sizeof *message);

	message->parts = json_write_or_split(&message->text, frame, FRAGMENT, &message->length);
	if (message->length > limit) {
		message_free(message);
		return false;
	}
	TAILQ_INSERT_TAIL(&sender->messages, message, next);
	sender->bytes += message->length;
	return true;
}

static const json_t *next_part(const struct message *message)
{
	return json_array_get(message->parts, message->parts_taken);
}

static size_t fragment_size(const struct message *message)
{
	return (size_t)min_i64(max_i64((int64_t)message->sent_in_all / 4, FRAGMENT),
			       LARGEST_FRAGMENT);
}

static void keep_promise(struct message *message, const char *name, struct engine *engine)
{
	SCOPED(arena_free) struct arena a = { 0 };
	struct err e = { 0 };

	if (!message->failure && engine_keep_promise(engine, name, &message->text, &e))
		return;
	buf_puts(&message->text, "null");
	if (message->failure)
		return;

	json_t *keys = json_keep(&a, json_object());
	json_put_text(keys, "error", e.msg);
	json_put_nonempty(keys, "error-code", err_code_name(e.code));
	message->failure = xstrdup(json_text(&a, keys));
	message->failure[0] = ',';
}

/* Replaces the text, which has all been sent, with about a fragment's worth of the parts. */
static void refill(struct message *message, struct engine *engine)
{
	struct buf *text = &message->text;

	buf_free(text);
	message->sent = 0;
	int64_t deadline = clock_steady() + READING_TIME;
	while (next_part(message) && text->len < fragment_size(message) &&
	       (!text->len || clock_steady() < deadline)) {
		const char *name = json_promise_name(next_part(message));

		if (name && !(engine && engine_is_between_turns(engine)))
			return;
		if (name)
			keep_promise(message, name, engine);
		else
			json_write(text, next_part(message));
		json_array_set_new(message->parts, message->parts_taken++, json_null());
	}
	/* The response has left by now, so the error takes the place of the frame's last brace. */
	if (message->failure && !next_part(message)) {
		buf_truncate(text, text->len - 1);
		buf_puts(text, message->failure);
	}
}

static bool send_fragment(struct sender *sender, struct message *message, struct websocket *socket,
			  struct engine *engine)
{
	if (message->sent == message->text.len)
		refill(message, engine);

	size_t left = message->text.len - message->sent;
	if (!left)
		return false;

	size_t size = fragment_size(message);
	struct bytes fragment = { message->text.data + message->sent,
				  left < 2 * size ? left : size };
	bool last = fragment.length == left && !next_part(message);

	websocket_send_fragment(socket, fragment, message->sent_in_all == 0, last);
	message->sent_in_all += fragment.length;
	message->sent += fragment.length;
	if (last)
		message_free(take_first(sender));
	return true;
}

bool sender_step(struct sender *sender, struct websocket *socket, struct engine *engine)
{
	SCOPED(arena_free) struct arena a = { 0 };
	struct strings texts = { 0 };
	struct message *message;

	while ((message = TAILQ_FIRST(&sender->messages)) && !message->parts &&
	       message->text.len <= FRAGMENT) {
		arena_defer(&a, message_free, take_first(sender));
		strings_add(&a, &texts, message->text.data);
	}
	if (texts.count)
		websocket_send_all(socket, texts);
	return texts.count || (message && send_fragment(sender, message, socket, engine));
}

void sender_clear(struct sender *sender)
{
	while (!TAILQ_EMPTY(&sender->messages))
		message_free(take_first(sender));
}
