/* Calls to other members. */

#include <inttypes.h>

#include "base/clock.h"
#include "controller/cluster/state.h"

#define QUICK_CALL (2 * SECOND)

struct http_fetch peer_request(const struct cluster *cluster, struct arena *a, const char *address,
			       const char *path, int64_t timeout)
{
	const struct controller_conf *conf = &cluster->daemon->conf;
	struct http_fetch request = {
		.url = arena_printf(a, "https://%s/cluster/%s", address, path),
		.source = conf->listen_host,
		.trust = cluster->trust,
		.timeout = timeout ? timeout : QUICK_CALL,
	};

	http_headers_add(a, &request.headers, CLUSTER_HEADER, conf->cluster);
	http_headers_add(a, &request.headers, NODE_HEADER,
			 arena_printf(a, "%" PRId64, cluster->id));
	return request;
}

bool peer_fetch(struct arena *a, const struct http_fetch *request, struct http_reply *reply,
		struct err *e)
{
	return http_fetch(a, request, reply, e) &&
	       (reply->status == HTTP_OK ||
		http_error_parse(reply->status, reply->body, reply->length, e));
}

json_t *peer_call(const struct cluster *cluster, struct arena *a, const char *address,
		  const char *path, const json_t *params, int64_t timeout, struct err *e)
{
	struct http_fetch request = peer_request(cluster, a, address, path, timeout);
	const char *body = params ? json_text(a, params) : "{}";
	struct http_reply reply;

	request.method = "POST";
	request.body = (struct bytes){ body, strlen(body) };
	return peer_fetch(a, &request, &reply, e) ? json_parse(a, reply.body, reply.length, e)
						  : NULL;
}
