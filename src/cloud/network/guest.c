#include "cloud/network/guest.h"

#include <arpa/nameser.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/log.h"
#include "cloud/network/names.h"
#include "cloud/network/netns.h"
#include "cloud/network/way_out.h"
#include "net/url.h"
#include "spec/cidr.h"

#define MODULE "geas.network"
#define BLOCK_SIZE 256

static bool hold_way_out(struct guest *guest, struct err *e);

static void restore_way_out(uv_timer_t *timer)
{
	struct guest *guest = CONTAINER_OF(timer, struct guest, way_out_retry);
	struct err e;

	if (hold_way_out(guest, &e))
		return;
	log_write(LOG_ERROR, MODULE, "there is no way out: %s", e.msg);
	uv_timer_start(timer, restore_way_out, backoff(++guest->way_out_failures, SECOND, MINUTE),
		       0);
}

static void on_way_out_released(uv_handle_t *handle)
{
	struct guest *guest = CONTAINER_OF(handle, struct guest, way_out_watch);

	fd_close(&guest->way_out);
	restore_way_out(&guest->way_out_retry);
}

static void on_way_out_ended(uv_poll_t *watch, UNUSED int status, UNUSED int events)
{
	uv_close((uv_handle_t *)watch, on_way_out_released);
}

static bool hold_way_out(struct guest *guest, struct err *e)
{
	guest->way_out = way_out_hold(&guest->network, e);
	if (guest->way_out < 0)
		return false;
	guest->way_out_failures = 0;
	uv_poll_init(guest->loop, &guest->way_out_watch, guest->way_out);
	uv_poll_start(&guest->way_out_watch, UV_DISCONNECT, on_way_out_ended);
	return true;
}

static struct strings host_resolver_lines(struct arena *a)
{
	struct err absent;

	return strings_split(a, str_or(file_read(a, "/etc/resolv.conf", MIB, NULL, &absent), ""),
			     "\n");
}

/* Its first of IPv4. A laptop's changes from one network to the next, so none is remembered. */
static struct place find_host_nameserver(void)
{
	SCOPED(arena_free) struct arena a = { 0 };

	STRINGS_EACH (line, host_resolver_lines(&a)) {
		struct strings words = strings_split(&a, line, " \t\r");

		if (words.count > 1 && str_eq(words.items[0], "nameserver") &&
		    str_made_of(words.items[1], DIGITS "."))
			return place_at(NETNS_OWN, words.items[1], NS_DEFAULTPORT);
	}
	return place_at(NETNS_OWN, "127.0.0.1", NS_DEFAULTPORT);
}

static bool answer(void *context, const uint8_t *bytes, size_t length, struct buf *reply)
{
	const struct guest *guest = context;

	return names_answer(guest->controller_dir, bytes, length, reply);
}

/*
 * Each guest has a nameserver of its own, so a member that is stopped silences no other's. It is in
 * the hub, which leaves port 53 to the guest's workloads.
 */
static const char *open_nameserver(struct arena *a, struct guest *guest, struct err *e)
{
	for (int n = NETWORK_NAMESERVER_FIRST_BLOCK * BLOCK_SIZE + 1; n < UINT16_MAX; n++) {
		const char *address = arena_printf(a, NETWORK_NAMESERVER_PREFIX "%d.%d",
						   n / BLOCK_SIZE, n % BLOCK_SIZE);
		struct route route = {
			.type = SOCK_DGRAM,
			.from = place_at(guest->network.hub, address, NS_DEFAULTPORT),
			.find = find_host_nameserver,
			.answer = answer,
			.context = guest,
			.excuse = names_excuse,
		};

		if (relay_open(guest->loop, &route, e)) {
			route.type = SOCK_STREAM;
			if (relay_open(guest->loop, &route, e))
				return address;
		}
		if (e->code != ERR_ALREADY_EXISTS)
			break;
	}
	return NULL;
}

/* The host's domains are searched too, but a machine's bare name is tried first. */
static const char *search_settings(struct arena *a)
{
	STRINGS_EACH (line, host_resolver_lines(a))
		if (str_after(line, "search ") && !str_eq(line, "search ."))
			return arena_printf(a, "%s\noptions ndots:0\n", line);
	return "";
}

const char *guest_serve(struct arena *a, struct guest *guest, struct err *e)
{
	uv_timer_init(guest->loop, &guest->way_out_retry);

	const char *nameserver = hold_way_out(guest, e) ? open_nameserver(a, guest, e) : NULL;
	return nameserver ? arena_printf(a, "nameserver %s\n%s", nameserver, search_settings(a))
			  : NULL;
}

static bool read_endpoint(struct arena *a, const char *endpoint, struct url *url)
{
	const char *scheme_end = strstr(endpoint, "://");
	const char *rest = scheme_end ? scheme_end + strlen("://") : endpoint;
	const char *login_end = memrchr(rest, '@', strcspn(rest, "/"));
	const char *bare =
		arena_printf(a, "%s://%s", str_after(endpoint, "https:") ? "https" : "http",
			     login_end ? login_end + 1 : rest);
	struct err malformed;

	if (!url_parse(a, bare, url, &malformed))
		return false;
	if (str_eq(url->host, "localhost"))
		url->host = "127.0.0.1";
	return true;
}

void guest_forward(struct guest *guest, struct strings endpoints)
{
	SCOPED(arena_free) struct arena a = { 0 };
	struct routes wanted = { 0 };
	struct url url;

	STRINGS_EACH (endpoint, endpoints)
		if (read_endpoint(&a, endpoint, &url) && host_in_network(url.host, GUEST_LOOPBACK))
			ARENA_PUSH(&a, wanted.items, wanted.count,
				   (struct route){ SOCK_STREAM,
						   place_at(guest->netns, url.host, url.port),
						   place_at(NETNS_OWN, url.host, url.port) });
	relays_follow(guest->loop, &guest->forwards, wanted);
}
