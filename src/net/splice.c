#include "net/splice.h"

struct side {
	struct splice *splice;
	struct stream *stream;
	struct side *opposite;
};

struct splice {
	struct side sides[2];
	void (*ended)(void *context);
	void *context;
};

static void on_received(void *context, struct bytes *input)
{
	struct side *side = context;
	struct buf bytes = { 0 };

	buf_append(&bytes, input->data, input->length);
	bytes_skip(input, input->length);
	stream_write(side->opposite->stream, &bytes);
	stream_pause(side->stream, stream_queued(side->opposite->stream) > 0);
}

static void on_drained(void *context)
{
	struct side *side = context;

	stream_pause(side->opposite->stream, false);
}

static void on_closed(void *context, UNUSED const struct err *why)
{
	struct side *side = context;
	struct splice *splice = side->splice;

	stream_finish(side->opposite->stream);
	splice->ended(splice->context);
	free(splice);
}

static const struct stream_events events = {
	.received = on_received,
	.drained = on_drained,
	.closed = on_closed,
};

struct splice *splice_start(struct stream *one, struct stream *other, void (*ended)(void *context),
			    void *context)
{
	struct splice *splice = xalloc(sizeof *splice);
	struct side *sides = splice->sides;

	*splice = (struct splice){
		{ { splice, one, &sides[1] }, { splice, other, &sides[0] } },
		ended,
		context,
	};
	for (size_t i = 0; i < COUNT_OF(splice->sides); i++) {
		stream_hand_over(sides[i].stream, &events, &sides[i]);
		stream_limit_life(sides[i].stream, 0);
		stream_limit_silence(sides[i].stream, 0);
		stream_pause(sides[i].stream, false);
	}
	return splice;
}

void splice_cut(struct splice *splice)
{
	for (size_t i = 0; i < COUNT_OF(splice->sides); i++)
		stream_abort(splice->sides[i].stream);
	free(splice);
}
