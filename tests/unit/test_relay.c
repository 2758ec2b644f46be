/* The keeper's relays, which the end-to-end tests meet only in the static build. */
#include <arpa/inet.h>
#include <errno.h>

#include "base/clock.h"
#include "cloud/network/listeners.h"
#include "cloud/network/netns.h"
#include "cloud/network/relay.h"
#include "emulated.h"
#include "expect.h"
#include "net/address.h"

#define HOST "127.0.0.1"
#define PATIENCE (30 * SECOND)
#define MANY_SENDERS 600

static uv_loop_t loop;

#define TURN_UNTIL(condition)                                               \
	for (int64_t deadline = clock_steady() + PATIENCE; !(condition);) { \
		assert_true(clock_steady() < deadline);                     \
		uv_run(&loop, UV_RUN_NOWAIT);                               \
	}

static int bound_socket(int type)
{
	const struct place any = place_at(NETNS_OWN, HOST, 0);
	int fd = netns_socket(NETNS_OWN, AF_INET, type, 0, e);

	assert_return_code(bind(fd, (const struct sockaddr *)&any.address, sizeof any.address),
			   errno);
	return fd;
}

static struct relay *relay_to(int type, int server)
{
	const struct route route = { type, place_at(NETNS_OWN, HOST, 0),
				     place_at(NETNS_OWN, HOST, socket_port(server)) };

	assert_int_equal(uv_loop_init(&loop), 0);
	return relay_open(&loop, &route, e);
}

static int dial(struct relay *relay)
{
	int listener = -1, fd = netns_socket(NETNS_OWN, AF_INET, relay->route.type, 0, e);

	assert_int_equal(uv_fileno(&relay->listener.handle, &listener), 0);

	const struct place place = place_at(NETNS_OWN, HOST, socket_port(listener));
	assert_true(connect(fd, (const struct sockaddr *)&place.address, sizeof place.address) ==
			    0 ||
		    errno == EINPROGRESS);
	return fd;
}

/* The loop can close only if the relay has let go of everything. */
static void finish(struct relay *relay)
{
	relay_close(relay);
	TURN_UNTIL(uv_loop_close(&loop) == 0)
}

TEST(each_direction_of_a_connection_ends_by_itself)
{
	SCOPED(fd_close) int server = socket_listen(HOST, 0, e);
	struct relay *relay = relay_to(SOCK_STREAM, server);
	SCOPED(fd_close) int client = dial(relay);
	SCOPED(fd_close) int peer = -1;
	char text[8] = "";

	TURN_UNTIL((peer = accept4(server, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC)) >= 0)
	assert_int_equal(shutdown(client, SHUT_WR), 0);
	TURN_UNTIL(recv(peer, text, sizeof text, 0) == 0)
	assert_int_equal(send(peer, "late", 4, 0), 4);
	fd_close(&peer);
	TURN_UNTIL(recv(client, text, sizeof text, 0) == 4)
	assert_string_equal(text, "late");
	TURN_UNTIL(recv(client, text, sizeof text, 0) == 0)
	finish(relay);
}

TEST(a_refusal_is_passed_on_as_a_reset)
{
	SCOPED(fd_close) int deaf = bound_socket(SOCK_STREAM);
	struct relay *relay = relay_to(SOCK_STREAM, deaf);
	SCOPED(fd_close) int client = dial(relay);

	TURN_UNTIL(recv(client, &(char){ 0 }, 1, 0) < 0 && errno == ECONNRESET)
	finish(relay);
}

TEST(a_client_that_vanishes_mid_transfer_resets_the_server)
{
	static const char block[64 * KIB];
	SCOPED(fd_close) int server = socket_listen(HOST, 0, e);
	struct relay *relay = relay_to(SOCK_STREAM, server);
	int client = dial(relay);
	SCOPED(fd_close) int peer = -1;

	TURN_UNTIL((peer = accept4(server, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC)) >= 0)
	TURN_UNTIL(send(peer, block, sizeof block, MSG_NOSIGNAL) < 0 && errno == EAGAIN)
	fd_close(&client);
	TURN_UNTIL(send(peer, block, sizeof block, MSG_NOSIGNAL) < 0 && errno != EAGAIN)
	finish(relay);
}

TEST(replies_find_their_sender_among_more_than_the_limit)
{
	SCOPED(fd_close) int server = bound_socket(SOCK_DGRAM);
	struct relay *relay = relay_to(SOCK_DGRAM, server);

	for (int sent = 0; sent < MANY_SENDERS; sent++) {
		SCOPED(fd_close) int client = dial(relay);
		struct sockaddr_in from;
		struct sockaddr *sender = (struct sockaddr *)&from;
		int got = -1;

		assert_int_equal(send(client, &sent, sizeof sent, 0), sizeof sent);
		TURN_UNTIL(recvfrom(server, &got, sizeof got, 0, sender,
				    &(socklen_t){ sizeof from }) > 0)
		got++;
		assert_int_equal(sendto(server, &got, sizeof got, 0, sender, sizeof from),
				 sizeof got);
		TURN_UNTIL(recv(client, &got, sizeof got, 0) > 0)
		assert_int_equal(got, sent + 1);
	}
	finish(relay);
}

static bool is_listed(int diagnostics, const char *address, int port)
{
	struct in_addr wanted = { inet_addr(address) };
	struct listeners found;

	assert_true(listeners_list(a, diagnostics, SOCK_STREAM, wanted, &found, e));
	for (size_t i = 0; i < found.count; i++)
		if (found.ports[i] == port)
			return true;
	return false;
}

TEST(a_listener_counts_only_at_its_own_address)
{
	if (left_out_under_qemu("it has no socket diagnostics"))
		skip();

	SCOPED(fd_close) int diagnostics = listeners_open(NETNS_OWN, e);
	SCOPED(fd_close) int server = socket_listen("127.9.9.9", 0, e);
	int port = socket_port(server);

	assert_true(is_listed(diagnostics, "127.9.9.9", port));
	assert_false(is_listed(diagnostics, "127.9.9.8", port));
	fd_close(&server);
	assert_false(is_listed(diagnostics, "127.9.9.9", port));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		CASE(each_direction_of_a_connection_ends_by_itself),
		CASE(a_refusal_is_passed_on_as_a_reset),
		CASE(a_client_that_vanishes_mid_transfer_resets_the_server),
		CASE(replies_find_their_sender_among_more_than_the_limit),
		CASE(a_listener_counts_only_at_its_own_address),
	};

	signal(SIGPIPE, SIG_IGN);
	return cmocka_run_group_tests(tests, NULL, NULL);
}
