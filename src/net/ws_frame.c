#include "base/random.h"
#include "net/ws.h"

/* The first byte of a frame. */
#define FINAL 0x80
#define RESERVED 0x70
#define OPCODE 0x0f
#define CONTROL 0x08
/* The second. */
#define MASKED 0x80
#define LENGTH 0x7f
#define LENGTH_IN_2_BYTES 126
#define LENGTH_IN_8_BYTES 127

#define MASK_BYTES 4
#define STATUS_BYTES 2

/* `offset` is how far into its frame the text lies. */
static void apply_mask(char *text, size_t length, const unsigned char *mask, uint64_t offset)
{
	unsigned char turned[sizeof(uint64_t)];
	for (size_t i = 0; i < sizeof turned; i++)
		turned[i] = mask[(offset + i) % MASK_BYTES];
	uint64_t wide, word;
	memcpy(&wide, turned, sizeof wide);

	size_t at = 0;
	for (; at + sizeof word <= length; at += sizeof word) {
		memcpy(&word, text + at, sizeof word);
		word ^= wide;
		memcpy(text + at, &word, sizeof word);
	}
	for (; at < length; at++)
		text[at] = (char)(text[at] ^ turned[at % sizeof turned]);
}

static void put_big_endian(struct buf *out, uint64_t value, size_t bytes)
{
	while (bytes-- > 0)
		buf_putc(out, (char)(value >> (8 * bytes)));
}

static uint64_t get_big_endian(const unsigned char *from, size_t bytes)
{
	uint64_t value = 0;
	for (size_t i = 0; i < bytes; i++)
		value = value << 8 | from[i];
	return value;
}

static size_t extra_length_bytes(unsigned second_byte)
{
	unsigned length = second_byte & LENGTH;
	return length == LENGTH_IN_8_BYTES ? 8 : length == LENGTH_IN_2_BYTES ? 2 : 0;
}

static void write_frame(struct buf *out, enum ws_side side, unsigned first_byte,
			struct bytes payload)
{
	unsigned length = payload.length > UINT16_MAX           ? LENGTH_IN_8_BYTES
			  : payload.length >= LENGTH_IN_2_BYTES ? LENGTH_IN_2_BYTES
								: (unsigned)payload.length;
	buf_reserve(out, WS_LONGEST_HEADER + payload.length);
	buf_putc(out, (char)first_byte);
	buf_putc(out, (char)(length | (side == WS_CLIENT ? MASKED : 0)));
	put_big_endian(out, payload.length, extra_length_bytes(length));
	if (side == WS_SERVER) {
		buf_append(out, payload.data, payload.length);
		return;
	}

	unsigned char mask[MASK_BYTES];
	random_system()->fill(random_system(), mask, sizeof mask);
	buf_append(out, mask, sizeof mask);
	buf_append(out, payload.data, payload.length);
	apply_mask(out->data + out->len - payload.length, payload.length, mask, 0);
}

void ws_write(struct buf *out, enum ws_side side, enum ws_opcode opcode, struct bytes payload)
{
	write_frame(out, side, FINAL | opcode, payload);
}

void ws_write_fragment(struct buf *out, enum ws_side side, struct bytes text, bool first, bool last)
{
	write_frame(out, side, (last ? FINAL : 0) | (first ? WS_TEXT : WS_CONTINUATION), text);
}

void ws_write_close(struct buf *out, enum ws_side side, enum ws_status status, const char *reason)
{
	SCOPED(buf_free) struct buf payload = { 0 };
	put_big_endian(&payload, status, STATUS_BYTES);
	buf_append(&payload, reason, strnlen(reason, WS_CONTROL_LIMIT - STATUS_BYTES));
	utf8_repair(payload.data + STATUS_BYTES, payload.len - STATUS_BYTES);
	ws_write(out, side, WS_CLOSE, (struct bytes){ payload.data, payload.len });
}

int ws_describe_close(struct bytes payload, struct err *e)
{
	int status = WS_NO_STATUS;
	if (payload.length >= STATUS_BYTES) {
		status = (int)get_big_endian((const unsigned char *)payload.data, STATUS_BYTES);
		bytes_skip(&payload, STATUS_BYTES);
	}
	err_set(e, ERR_UNREACHABLE, "the connection was closed%s%.*s", payload.length ? ": " : "",
		(int)payload.length, payload.data);
	return status;
}

enum ws_status ws_status_for(enum err_code code)
{
	return code == ERR_LIMIT       ? WS_TOO_LARGE
	       : code == ERR_NOT_VALID ? WS_BAD_PAYLOAD
				       : WS_PROTOCOL_ERROR;
}

static size_t header_size(const struct ws_reader *reader)
{
	if (reader->header_length < 2)
		return 2;
	unsigned second = reader->header[1];
	return 2 + extra_length_bytes(second) + (second & MASKED ? MASK_BYTES : 0);
}

/* What is wrong with the frame whose header has been read, or NULL. */
static const char *frame_fault(const struct ws_reader *reader)
{
	unsigned first = reader->header[0];
	bool masked = reader->header[1] & MASKED;
	bool in_message = reader->message_kind != WS_CONTINUATION;

	if (first & RESERVED)
		return "reserved bits are set";
	if (masked != (reader->side == WS_SERVER))
		return "clients must mask their frames, and servers must not";
	switch (first & OPCODE) {
	case WS_CONTINUATION:
		return in_message ? NULL : "it continues no message";
	case WS_TEXT:
	case WS_BINARY:
		return in_message ? "the previous message is unfinished" : NULL;
	case WS_CLOSE:
	case WS_PING:
	case WS_PONG:
		if (!(first & FINAL) || reader->frame_length > WS_CONTROL_LIMIT)
			return "a control frame must be whole, and at most 125 bytes";
		if ((first & OPCODE) == WS_CLOSE && reader->frame_length == 1)
			return "its status is cut short";
		return NULL;
	default:
		return "its opcode is unknown";
	}
}

static bool begin_frame(struct ws_reader *reader, struct err *e)
{
	size_t extra = extra_length_bytes(reader->header[1]);
	reader->frame_length =
		extra ? get_big_endian(reader->header + 2, extra) : reader->header[1] & LENGTH;
	reader->frame_read = 0;

	const char *fault = frame_fault(reader);
	if (fault)
		return err_set(e, ERR_BAD_REQUEST, "bad WebSocket frame: %s", fault);

	enum ws_opcode opcode = reader->header[0] & OPCODE;
	if (opcode == WS_TEXT || opcode == WS_BINARY) {
		reader->message_kind = opcode;
		buf_clear(&reader->message);
	}
	if (!(opcode & CONTROL) && (reader->frame_length > reader->limit ||
				    reader->message.len + reader->frame_length > reader->limit)) {
		bool in_mib = reader->limit >= MIB;
		return err_set(e, ERR_LIMIT, "the message is larger than the limit of %zu %s",
			       reader->limit / (in_mib ? MIB : KIB), in_mib ? "MiB" : "KiB");
	}
	reader->in_payload = true;
	return true;
}

static void take_payload(struct ws_reader *reader, struct bytes *input)
{
	uint64_t missing = reader->frame_length - reader->frame_read;
	size_t count = missing < input->length ? (size_t)missing : input->length;
	if (count == 0)
		return;

	bool control = reader->header[0] & CONTROL;
	char *to = control ? reader->control + reader->frame_read
			   : buf_reserve(&reader->message, count);
	memcpy(to, input->data, count);
	if (reader->side == WS_SERVER)
		apply_mask(to, count, reader->header + reader->header_length - MASK_BYTES,
			   reader->frame_read);
	if (!control)
		buf_extend(&reader->message, count);
	reader->frame_read += count;
	bytes_skip(input, count);
}

/* RFC 6455, 7.4, and IANA's registry. The gap is for what only an endpoint's own API reports. */
static bool may_be_sent(uint64_t status)
{
	return (status >= 1000 && status <= 1003) || (status >= 1007 && status <= 1014) ||
	       (status >= 3000 && status <= 4999);
}

static bool check_close(struct bytes payload, struct err *e)
{
	if (payload.length == 0)
		return true;

	uint64_t status = get_big_endian((const unsigned char *)payload.data, STATUS_BYTES);
	if (!may_be_sent(status))
		return err_set(e, ERR_BAD_REQUEST,
			       "bad WebSocket frame: %d is no status for a close", (int)status);
	return utf8_valid(payload.data + STATUS_BYTES, payload.length - STATUS_BYTES) ||
	       err_set(e, ERR_NOT_VALID, "the reason for the close is not valid UTF-8");
}

static enum ws_event end_frame(struct ws_reader *reader, struct bytes *payload, struct err *e)
{
	enum ws_opcode opcode = reader->header[0] & OPCODE;
	reader->in_payload = false;
	reader->header_length = 0;

	if (opcode & CONTROL) {
		*payload = (struct bytes){ reader->control, (size_t)reader->frame_length };
		if (opcode == WS_CLOSE)
			return check_close(*payload, e) ? WS_GOT_CLOSE : WS_FAILED;
		return opcode == WS_PING ? WS_GOT_PING : WS_GOT_PONG;
	}
	if (!(reader->header[0] & FINAL))
		return WS_NEED_MORE;

	*payload = (struct bytes){ buf_text(&reader->message), reader->message.len };
	if (reader->message_kind == WS_TEXT && !utf8_valid(payload->data, payload->length)) {
		err_set(e, ERR_NOT_VALID, "the text message is not valid UTF-8");
		return WS_FAILED;
	}
	reader->message_kind = WS_CONTINUATION;
	return WS_GOT_MESSAGE;
}

enum ws_event ws_read(struct ws_reader *reader, struct bytes *input, struct bytes *payload,
		      struct err *e)
{
	enum ws_event event = WS_NEED_MORE;
	while (event == WS_NEED_MORE && input->length > 0) {
		if (reader->in_payload) {
			take_payload(reader, input);
		} else {
			reader->header[reader->header_length++] = (unsigned char)*input->data;
			bytes_skip(input, 1);
			if (reader->header_length == header_size(reader) && !begin_frame(reader, e))
				return WS_FAILED;
		}
		if (reader->in_payload && reader->frame_read == reader->frame_length)
			event = end_frame(reader, payload, e);
	}
	return event;
}

void ws_reader_free(struct ws_reader *reader)
{
	buf_free(&reader->message);
}
