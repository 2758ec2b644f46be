/* The one-shot SHA1() would start OpenSSL's providers to hash 60 bytes. */
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/sha.h>
#include <strings.h>

#include "base/random.h"
#include "net/url.h"
#include "net/ws.h"

#define ACCEPT_SUFFIX "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"
#define KEY_BYTES 16
#define KEY_TEXT_LENGTH 24

static const char *accept_for(struct arena *a, const char *key)
{
	unsigned char digest[SHA_DIGEST_LENGTH];
	SHA_CTX hash;
	SHA1_Init(&hash);
	SHA1_Update(&hash, key, strlen(key));
	SHA1_Update(&hash, ACCEPT_SUFFIX, strlen(ACCEPT_SUFFIX));
	SHA1_Final(digest, &hash);
	return base64_encode(a, digest, sizeof digest);
}

static struct http_head upgrade_head(struct arena *a)
{
	struct http_head head = { .content_length = -1 };
	http_headers_add(a, &head.headers, "Upgrade", "websocket");
	http_headers_add(a, &head.headers, "Connection", "Upgrade");
	return head;
}

bool ws_write_request(struct arena *a, struct buf *out, const char *host, const char *target,
		      struct http_headers extra, const char **accept, struct err *e)
{
	unsigned char nonce[KEY_BYTES];
	random_system()->fill(random_system(), nonce, sizeof nonce);
	const char *key = base64_encode(a, nonce, sizeof nonce);
	*accept = accept_for(a, key);

	struct http_head head = upgrade_head(a);
	head.method = "GET";
	head.target = target;
	http_headers_introduce(a, &head.headers, host);
	http_headers_add(a, &head.headers, "Sec-WebSocket-Version", WS_VERSION);
	http_headers_add(a, &head.headers, "Sec-WebSocket-Key", key);
	for (size_t i = 0; i < extra.count; i++)
		http_headers_add(a, &head.headers, extra.items[i].name, extra.items[i].value);
	return http_head_write(out, &head, e);
}

bool ws_check_response(const struct http_head *response, const char *accept, struct err *e)
{
	if (response->status != HTTP_SWITCHING_PROTOCOLS)
		return http_error_parse(response->status, "", 0, e);
	if (!str_eq(http_header(response->headers, "Sec-WebSocket-Accept"), accept))
		return err_set(e, ERR_UNREACHABLE, "its WebSocket handshake is wrong");
	return true;
}

/* A list may be spread over several headers of one name. */
static bool lists_token(struct arena *a, struct http_headers headers, const char *name,
			const char *token)
{
	for (size_t i = 0; i < headers.count; i++) {
		if (strcasecmp(headers.items[i].name, name) != 0)
			continue;
		STRINGS_EACH (listed, strings_split(a, headers.items[i].value, ", \t"))
			if (strcasecmp(listed, token) == 0)
				return true;
	}
	return false;
}

bool ws_write_response(struct buf *out, const struct http_head *request, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	struct http_headers headers = request->headers;
	const char *key = http_header(headers, "Sec-WebSocket-Key");

	if (!lists_token(&a, headers, "Upgrade", "websocket") ||
	    !lists_token(&a, headers, "Connection", "upgrade") || str_eq(request->method, "HEAD"))
		return err_set(e, ERR_BAD_REQUEST, "this URL serves only WebSockets");
	if (!str_eq(http_header(headers, "Sec-WebSocket-Version"), WS_VERSION))
		return err_set(e, ERR_BAD_REQUEST, "Sec-WebSocket-Version must be " WS_VERSION);
	if (!key || strlen(key) != KEY_TEXT_LENGTH)
		return err_set(e, ERR_BAD_REQUEST, "Sec-WebSocket-Key must be 16 bytes in base64");
	if (request->content_length > 0 || http_header(headers, "Transfer-Encoding"))
		return err_set(e, ERR_BAD_REQUEST, "a WebSocket request cannot have a body");

	struct http_head head = upgrade_head(&a);
	head.status = HTTP_SWITCHING_PROTOCOLS;
	http_headers_add(&a, &head.headers, "Sec-WebSocket-Accept", accept_for(&a, key));
	/* A browser that offers subprotocols, to carry credentials, insists that one be chosen. */
	if (lists_token(&a, headers, "Sec-WebSocket-Protocol", "geas"))
		http_headers_add(&a, &head.headers, "Sec-WebSocket-Protocol", "geas");
	return http_head_write(out, &head, e);
}
