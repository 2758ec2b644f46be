/*
 * A connection on an event loop. No callback runs from inside one of these functions, and any of
 * them may be called from a callback.
 */
#pragma once

#include <uv.h>

#include "net/channel.h"
#include "net/http.h"

struct stream;

struct stream_events {
	/* Consumes from the front of `input`. It is called again for the rest, unless it pauses. */
	void (*received)(void *context, struct bytes *input);
	/* Optional: output that had to be queued has all left. */
	void (*drained)(void *context);
	/* Optional: the peer has been silent for a third of the limit, or for two. */
	void (*quiet)(void *context);
	/* The last call. The stream must not be used in it, or after it. */
	void (*closed)(void *context, const struct err *why);
};

/* Takes the channel, which may still be connecting. Output waits for the handshake. */
struct stream *stream_open(uv_loop_t *loop, struct channel channel,
			   const struct stream_events *events, void *context);
/* Gives the stream, and any input that is not yet consumed, to a new owner. */
void stream_hand_over(struct stream *stream, const struct stream_events *events, void *context);

/* Ends the stream, but not its connection, which has no input unread and no output queued. */
struct channel stream_release(struct stream *stream);
bool stream_peer_is_certified(const struct stream *stream);
bool stream_is_stranded(const struct stream *stream); /* as socket_is_stranded */

/* Takes the bytes, and leaves the buffer empty. */
void stream_write(struct stream *stream, struct buf *bytes);
size_t stream_queued(const struct stream *stream);
void stream_pause(struct stream *stream, bool paused);

/* Closes it if the peer neither sends nor takes queued output for this long. 0 is never. */
void stream_limit_silence(struct stream *stream, int64_t limit);
/* Closes it after this long, whatever happens. 0 is never. */
void stream_limit_life(struct stream *stream, int64_t limit);

/* Both end the caller's ownership, and the callbacks. This one lets queued output leave first. */
void stream_finish(struct stream *stream);
void stream_abort(struct stream *stream);
/* For a loop that is ending: aborts the finished streams that still wait for their peers. */
void stream_abort_finished(uv_loop_t *loop);
/* Closes the stream whose limited life ends first, and tells its owner. False if none has one. */
bool stream_make_room(uv_loop_t *loop);
