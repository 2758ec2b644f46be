/* Opens a WebSocket to a controller from an event loop, trying each of its addresses in turn. */
#pragma once

#include "net/rpc.h"
#include "net/stream.h"

struct ws_dialer;

/*
 * Gets a stream that is ready for websocket_adopt and the address that answered, or NULL and the
 * failure. The dialer has gone by the time that this returns.
 */
typedef void ws_dialed(void *context, struct stream *stream, const char *address,
		       const struct err *failure);

/* Copies what it needs. `done` is never called from inside this. */
struct ws_dialer *ws_dialer_start(uv_loop_t *loop, const struct api_endpoint *endpoint,
				  ws_dialed *done, void *context);
void ws_dialer_cancel(struct ws_dialer *dialer);
