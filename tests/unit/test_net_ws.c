#include "expect.h"
#include "net/ws.h"

#define BYTES(literal) ((struct bytes){ literal, sizeof(literal) - 1 })
#define NO_MASK "\0\0\0\0"

/* Every event as a line, whatever the pieces that the input arrives in. 0 picks their sizes. */
static const char *events_of(enum ws_side side, size_t limit, struct bytes all, size_t piece)
{
	static const char *const names[] = {
		[WS_GOT_MESSAGE] = "message", [WS_GOT_PING] = "ping", [WS_GOT_PONG] = "pong",
		[WS_GOT_CLOSE] = "close",     [WS_FAILED] = "failed",
	};
	SCOPED(ws_reader_free) struct ws_reader reader = { .side = side, .limit = limit };
	struct buf seen = { 0 };
	enum ws_event event = WS_NEED_MORE;
	while (all.length > 0 && event != WS_FAILED) {
		size_t size = min_i64(piece ? piece : 1 + pick(40), all.length);
		struct bytes input = { all.data, size }, payload;
		event = ws_read(&reader, &input, &payload, e);
		bytes_skip(&all, size - input.length);
		assert_true(reader.message.len <= limit);
		if (event == WS_FAILED)
			payload = (struct bytes){ e->msg, strlen(e->msg) };
		if (event != WS_NEED_MORE)
			buf_printf(&seen, "%s %.*s\n", names[event], (int)payload.length,
				   payload.data);
	}
	return buf_finish(&seen, a);
}

static struct bytes bytes_of(const struct buf *b)
{
	return (struct bytes){ b->data, b->len };
}

TEST(the_examples_of_the_rfc_are_read)
{
	assert_string_equal(events_of(WS_CLIENT, KIB, BYTES("\x81\x05Hello"), 1),
			    "message Hello\n");
	assert_string_equal(
		events_of(WS_SERVER, KIB, BYTES("\x81\x85\x37\xfa\x21\x3d\x7f\x9f\x4d\x51\x58"), 3),
		"message Hello\n");
	assert_string_equal(events_of(WS_CLIENT, KIB, BYTES("\x01\x03Hel\x89\x01!\x80\x02lo"), KIB),
			    "ping !\nmessage Hello\n");
}

TEST(a_character_may_span_fragments)
{
	assert_string_equal(events_of(WS_CLIENT, KIB, BYTES("\x01\x01\xc3\x80\x01\xa9"), 1),
			    "message é\n");
}

TEST(every_length_survives_both_directions)
{
	static const size_t lengths[] = { 0, 1, 7, 8, 9, 125, 126, 127, 65535, 65536, 100001 };
	EACH_ROW (length, lengths) {
		char *text = arena_alloc(a, *length + 1);
		for (size_t i = 0; i < *length; i++)
			text[i] = (char)('a' + pick(26));
		SCOPED(buf_free) struct buf masked = { 0 };
		SCOPED(buf_free) struct buf plain = { 0 };
		ws_write(&masked, WS_CLIENT, WS_TEXT, (struct bytes){ text, *length });
		ws_write(&plain, WS_SERVER, WS_TEXT, (struct bytes){ text, *length });

		const char *expected = arena_printf(a, "message %s\n", text);
		assert_string_equal(events_of(WS_SERVER, *length, bytes_of(&masked), 0), expected);
		assert_string_equal(events_of(WS_CLIENT, *length, bytes_of(&plain), 0), expected);
	}
}

TEST(bad_frames_are_refused_by_cause)
{
	const struct {
		struct bytes frames;
		const char *cause;
		enum ws_status status;
	} rows[] = {
		{ BYTES("\x81\x00"), "must mask", WS_PROTOCOL_ERROR },
		{ BYTES("\xc1\x80" NO_MASK), "reserved bits", WS_PROTOCOL_ERROR },
		{ BYTES("\x83\x80" NO_MASK), "opcode", WS_PROTOCOL_ERROR },
		{ BYTES("\x80\x80" NO_MASK), "continues no message", WS_PROTOCOL_ERROR },
		{ BYTES("\x01\x80" NO_MASK "\x81\x80" NO_MASK), "unfinished", WS_PROTOCOL_ERROR },
		{ BYTES("\x09\x80" NO_MASK), "must be whole", WS_PROTOCOL_ERROR },
		{ BYTES("\x89\xfe\x00\x7e" NO_MASK), "125 bytes", WS_PROTOCOL_ERROR },
		{ BYTES("\x88\x81" NO_MASK), "cut short", WS_PROTOCOL_ERROR },
		{ BYTES("\x81\x81" NO_MASK "\xff"), "UTF-8", WS_BAD_PAYLOAD },
		{ BYTES("\x81\xfe\x04\x01" NO_MASK), "limit of 1 KiB", WS_TOO_LARGE },
		{ BYTES("\x01\x81" NO_MASK "x\x80\xfe\x04\x00" NO_MASK), "limit", WS_TOO_LARGE },
		{ BYTES("\x01\x81" NO_MASK "x\x80\xff\xff\xff\xff\xff\xff\xff\xff\xff" NO_MASK),
		  "limit", WS_TOO_LARGE },
	};
	EACH_ROW (row, rows) {
		expect_refused(!strstr(events_of(WS_SERVER, KIB, row->frames, 1), "failed"),
			       row->cause);
		assert_int_equal(ws_status_for(e->code), row->status);
	}
}

TEST(a_long_reason_for_closing_is_cut_to_valid_text)
{
	SCOPED(buf_free) struct buf frame = { 0 };
	ws_write_close(&frame, WS_SERVER, WS_POLICY, repeated("é", 100));
	assert_int_equal(frame.len, 2 + WS_CONTROL_LIMIT);
	assert_true(utf8_valid(frame.data + 4, frame.len - 4));
	assert_int_equal(ws_describe_close((struct bytes){ frame.data + 2, frame.len - 2 }, e),
			 WS_POLICY);
}

TEST(damaged_frames_read_the_same_however_they_are_split)
{
	static const enum ws_opcode opcodes[] = { WS_TEXT, WS_BINARY, WS_PING, WS_PONG, WS_CLOSE };
	int failures = 0, rounds = 5000;
	for (int round = 0; round < rounds; round++) {
		SCOPED(buf_free) struct buf frames = { 0 };
		for (uint64_t count = 1 + pick(5); count > 0; count--) {
			size_t length = pick(140), start = frames.len;
			ws_write(&frames, WS_SERVER, PICK(opcodes),
				 (struct bytes){ repeated("x", length), length });
			if (pick(4) == 0)
				frames.data[start + pick(2)] ^= (char)(1 << pick(8));
		}
		for (uint64_t count = pick(3); count > 0; count--)
			frames.data[pick(frames.len)] = (char)pick(256);

		enum ws_side side = pick(8) ? WS_CLIENT : WS_SERVER;
		const char *whole = events_of(side, 135, bytes_of(&frames), MIB);
		assert_string_equal(events_of(side, 135, bytes_of(&frames), 0), whole);
		failures += strstr(whole, "failed") != NULL;
	}
	assert_in_range(failures, rounds / 10, rounds * 9 / 10);
}

TEST(the_handshake_gives_the_answer_of_the_rfc)
{
	struct http_head request = { .content_length = -1 };
	SCOPED(buf_free) struct buf response = { 0 };
	expect_refused(ws_write_response(&response, &request, e), "only WebSockets");
	http_headers_add(a, &request.headers, "upgrade", "WebSocket");
	http_headers_add(a, &request.headers, "Connection", "keep-alive, Upgrade");
	expect_refused(ws_write_response(&response, &request, e), "Version must be 13");
	http_headers_add(a, &request.headers, "Sec-WebSocket-Version", "13");
	expect_refused(ws_write_response(&response, &request, e), "Key must be");
	http_headers_add(a, &request.headers, "Sec-WebSocket-Key", "dGhlIHNhbXBsZSBub25jZQ==");
	expect_ok(ws_write_response(&response, &request, e));
	assert_non_null(strstr(response.data, ": s3pPLMBiTxaQ9kYGzzhZRbK+xOo=\r\n"));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		CASE(the_examples_of_the_rfc_are_read),
		CASE(a_character_may_span_fragments),
		CASE(every_length_survives_both_directions),
		CASE(bad_frames_are_refused_by_cause),
		CASE(a_long_reason_for_closing_is_cut_to_valid_text),
		CASE(damaged_frames_read_the_same_however_they_are_split),
		CASE(the_handshake_gives_the_answer_of_the_rfc),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
