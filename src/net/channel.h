/* A non-blocking socket, with or without TLS. The blocking clients and the loop both sit on it. */
#pragma once

#include "net/tls.h"

/* The most that one TLS record carries. */
#define CHANNEL_RECORD (16 * KIB)

struct channel {
	int fd;             /* -1 once closed */
	struct ssl_st *tls; /* NULL for plain text */
};

enum io {
	IO_DONE,
	IO_WANT_READ,
	IO_WANT_WRITE,
	IO_END, /* this sets the error too, for callers that did not expect it */
	IO_FAILED,
};

/* Both prepare the handshake. After a failure the channel must still be closed. */
MUST_USE bool channel_start_client(struct channel *channel, SSL_CTX *context,
				   const struct tls_trust *trust, const char *host, struct err *e);
MUST_USE bool channel_start_server(struct channel *channel, SSL_CTX *context, struct err *e);

enum io channel_handshake(struct channel *channel, struct err *e);
enum io channel_read(struct channel *channel, void *bytes, size_t room, size_t *got, struct err *e);
/* After IO_WANT_*, the next call must start with the same bytes. Never raises SIGPIPE. */
enum io channel_write(struct channel *channel, const void *bytes, size_t length, size_t *sent,
		      struct err *e);
/* Whether input has left the socket but has not been read, so that polling would miss it. */
bool channel_has_input(const struct channel *channel);

bool channel_peer_is_certified(const struct channel *channel);

/* Tells the peer that nothing more will be written. */
void channel_end_output(struct channel *channel);
void channel_close(struct channel *channel);
