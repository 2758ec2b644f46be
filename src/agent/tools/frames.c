#include "agent/tools/frames.h"

#include <arpa/inet.h>

enum frame_status frame_decode(const char *bytes, size_t length, struct tool_frame *frame)
{
	if (length < FRAME_HEADER_SIZE)
		return FRAME_PARTIAL;
	uint32_t size;
	memcpy(&size, bytes + 1, sizeof size);
	*frame = (struct tool_frame){
		.kind = (enum frame_kind)(unsigned char)bytes[0],
		.payload = bytes + FRAME_HEADER_SIZE,
		.length = ntohl(size),
	};
	if (frame->length > FRAME_MAX_PAYLOAD)
		return FRAME_OVERSIZED;
	return length - FRAME_HEADER_SIZE < frame->length ? FRAME_PARTIAL : FRAME_COMPLETE;
}

bool frame_decode_words(struct arena *a, struct tool_frame frame, struct strings *words)
{
	*words = (struct strings){ 0 };
	if (frame.length == 0 || frame.payload[frame.length - 1] != '\0')
		return false;
	for (size_t at = 0; at < frame.length; at += strlen(frame.payload + at) + 1)
		strings_add(a, words, frame.payload + at);
	return true;
}

static void put_header(struct buf *out, enum frame_kind kind, size_t length)
{
	uint32_t size = htonl((uint32_t)length);
	buf_putc(out, (char)kind);
	buf_append(out, &size, sizeof size);
}

void frame_put(struct buf *out, enum frame_kind kind, const void *payload, size_t length)
{
	put_header(out, kind, length);
	buf_append(out, payload, length);
}

void frame_put_stream(struct buf *out, enum frame_kind kind, const char *bytes, size_t length)
{
	for (size_t at = 0; at < length; at += MIB)
		frame_put(out, kind, bytes + at, (size_t)min_i64(MIB, length - at));
}

void frame_put_words(struct buf *out, enum frame_kind kind, struct strings words)
{
	size_t length = 0;
	STRINGS_EACH (word, words)
		length += strlen(word) + 1;
	put_header(out, kind, length);
	STRINGS_EACH (word, words)
		buf_append(out, word, strlen(word) + 1);
}
