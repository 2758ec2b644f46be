#include "net/channel.h"

#include <errno.h>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <pthread.h>

#include "base/file.h"
#include "net/address.h"

static BIO_METHOD *quiet_socket;

static int quiet_socket_write(BIO *bio, const char *bytes, int length)
{
	ssize_t sent = send(SSL_get_rfd(BIO_get_data(bio)), bytes, (size_t)length, MSG_NOSIGNAL);
	BIO_clear_retry_flags(bio);
	if (sent < 0 && (errno == EAGAIN || errno == EINTR))
		BIO_set_retry_write(bio);
	return (int)sent;
}

static long quiet_socket_control(UNUSED BIO *bio, int command, UNUSED long number,
				 UNUSED void *argument)
{
	return command == BIO_CTRL_FLUSH;
}

/* Writing to OpenSSL's own socket raises SIGPIPE, which a command must keep for its output. */
static void define_quiet_socket(void)
{
	quiet_socket = BIO_meth_new(BIO_TYPE_SOURCE_SINK, "socket without SIGPIPE");
	if (!quiet_socket)
		abort();
	BIO_meth_set_ctrl(quiet_socket, quiet_socket_control);
	BIO_meth_set_write(quiet_socket, quiet_socket_write);
}

static bool start_tls(struct channel *channel, SSL_CTX *context, struct err *e)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	pthread_once(&once, define_quiet_socket);

	channel->tls = SSL_new(context);
	BIO *writer = channel->tls && SSL_set_rfd(channel->tls, channel->fd) ? BIO_new(quiet_socket)
									     : NULL;
	if (!writer)
		return tls_failure(e, ERR_INTERNAL, "cannot start TLS");
	BIO_set_data(writer, channel->tls);
	SSL_set0_wbio(channel->tls, writer);
	return true;
}

bool channel_start_client(struct channel *channel, SSL_CTX *context, const struct tls_trust *trust,
			  const char *host, struct err *e)
{
	if (!start_tls(channel, context, e))
		return false;
	SSL_set_connect_state(channel->tls);

	/* SSL_set1_host takes IP addresses too, but the server is only ever told a name. */
	const char *name = str_or(trust->name, host);
	const char *asked = str_or(trust->asks_for, name);
	if ((!trust->any_name && !SSL_set1_host(channel->tls, name)) ||
	    (!host_is_numeric(asked) && !SSL_set_tlsext_host_name(channel->tls, asked)))
		return tls_failure(e, ERR_NOT_VALID, name);
	return true;
}

bool channel_start_server(struct channel *channel, SSL_CTX *context, struct err *e)
{
	if (!start_tls(channel, context, e))
		return false;
	SSL_set_accept_state(channel->tls);
	return true;
}

static enum io ended(struct err *e)
{
	err_set(e, ERR_UNREACHABLE, "the connection was closed");
	return IO_END;
}

/* `juju dashboard` gives a browser an http:// address for its tunnel to this port. */
static void redirect_browser(const struct channel *channel)
{
	static const char reply[] =
		"HTTP/1.0 400 Bad Request\r\nContent-Type: text/html\r\n\r\n"
		"<script>location.replace(`https://${location.host}/dashboard`)</script>"
		"This port speaks only HTTPS.\n";

	send(channel->fd, reply, sizeof reply - 1, MSG_NOSIGNAL);
}

static enum io tls_outcome(struct channel *channel, int result, struct err *e)
{
	int number = errno;
	switch (SSL_get_error(channel->tls, result)) {
	case SSL_ERROR_NONE:
		return IO_DONE;
	case SSL_ERROR_WANT_READ:
		return IO_WANT_READ;
	case SSL_ERROR_WANT_WRITE:
		return IO_WANT_WRITE;
	case SSL_ERROR_ZERO_RETURN:
		return ended(e);
	case SSL_ERROR_SYSCALL:
		ERR_clear_error();
		socket_failure(e, number ? number : ECONNRESET);
		return IO_FAILED;
	default:
		break;
	}

	if (ERR_GET_REASON(ERR_peek_error()) == SSL_R_HTTP_REQUEST)
		redirect_browser(channel);
	tls_failure(e, ERR_UNREACHABLE, "TLS");
	long verdict = SSL_get_verify_result(channel->tls);
	if (verdict != X509_V_OK)
		err_set(e, ERR_UNREACHABLE, "its certificate cannot be trusted: %s",
			X509_verify_cert_error_string(verdict));
	return IO_FAILED;
}

static enum io plain_outcome(ssize_t result, enum io wanted, size_t *count, struct err *e)
{
	if (result > 0) {
		*count = (size_t)result;
		return IO_DONE;
	}
	if (result == 0)
		return ended(e);
	if (errno == EAGAIN || errno == EINTR)
		return wanted;
	socket_failure(e, errno);
	return IO_FAILED;
}

enum io channel_handshake(struct channel *channel, struct err *e)
{
	if (!channel->tls)
		return IO_DONE;
	ERR_clear_error();
	return tls_outcome(channel, SSL_do_handshake(channel->tls), e);
}

enum io channel_read(struct channel *channel, void *bytes, size_t room, size_t *got, struct err *e)
{
	*got = 0;
	if (!channel->tls)
		return plain_outcome(recv(channel->fd, bytes, room, 0), IO_WANT_READ, got, e);
	ERR_clear_error();
	return tls_outcome(channel, SSL_read_ex(channel->tls, bytes, room, got), e);
}

enum io channel_write(struct channel *channel, const void *bytes, size_t length, size_t *sent,
		      struct err *e)
{
	*sent = 0;
	if (!channel->tls)
		return plain_outcome(send(channel->fd, bytes, length, MSG_NOSIGNAL), IO_WANT_WRITE,
				     sent, e);
	ERR_clear_error();
	return tls_outcome(channel, SSL_write_ex(channel->tls, bytes, length, sent), e);
}

bool channel_has_input(const struct channel *channel)
{
	return channel->tls && SSL_has_pending(channel->tls);
}

bool channel_peer_is_certified(const struct channel *channel)
{
	return channel->tls && SSL_get0_peer_certificate(channel->tls) &&
	       SSL_get_verify_result(channel->tls) == X509_V_OK;
}

void channel_end_output(struct channel *channel)
{
	if (channel->tls && SSL_is_init_finished(channel->tls)) {
		SSL_shutdown(channel->tls);
		ERR_clear_error();
	}
	shutdown(channel->fd, SHUT_WR);
}

void channel_close(struct channel *channel)
{
	SSL_free(channel->tls);
	fd_close(&channel->fd);
	*channel = (struct channel){ .fd = -1 };
}
