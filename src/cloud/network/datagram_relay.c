/* A relay's UDP. Each sender gets a socket on the far side, by which replies find their way back.
 */

#include "base/clock.h"
#include "base/file.h"
#include "cloud/network/netns.h"
#include "cloud/network/relay.h"

#define IDLE_LIMIT MINUTE
/* A resolver sends each question from a new port. Beyond this, the oldest flow gives way. */
#define MAX_FLOWS 512

/* The listener's `data` is the newest of its flows. */
struct flow {
	struct relay *relay;
	struct sockaddr_in sender;
	uv_udp_t far;
	uv_timer_t idle;
	struct flow *older;
};

static void allocate(UNUSED uv_handle_t *handle, UNUSED size_t size, uv_buf_t *buffer)
{
	static char bytes[64 * KIB];

	*buffer = uv_buf_init(bytes, sizeof bytes);
}

/* What does not fit is dropped, as any router may. */
static bool send_to(uv_udp_t *udp, char *bytes, size_t length, const struct sockaddr_in *address)
{
	const uv_buf_t buffer = uv_buf_init(bytes, (unsigned)length);

	return uv_udp_try_send(udp, &buffer, 1, (const struct sockaddr *)address) >= 0;
}

static void on_far_closed(uv_handle_t *handle)
{
	free(CONTAINER_OF(handle, struct flow, far));
}

static void on_timer_closed(uv_handle_t *handle)
{
	uv_close((uv_handle_t *)&CONTAINER_OF(handle, struct flow, idle)->far, on_far_closed);
}

static void end_flow(struct flow *flow)
{
	uv_handle_t *listener = &flow->relay->listener.handle;
	struct flow *newer = listener->data;

	if (newer == flow)
		listener->data = flow->older;
	for (; newer; newer = newer->older)
		if (newer->older == flow)
			newer->older = flow->older;
	uv_udp_recv_stop(&flow->far);
	uv_close((uv_handle_t *)&flow->idle, on_timer_closed);
}

static void on_idle(uv_timer_t *timer)
{
	end_flow(CONTAINER_OF(timer, struct flow, idle));
}

static void excuse(struct relay *relay, const struct sockaddr_in *sender, const char *bytes,
		   size_t length)
{
	const struct route *route = &relay->route;
	SCOPED(buf_free) struct buf reply = { 0 };

	if (route->excuse && route->excuse((const uint8_t *)bytes, length, &reply))
		send_to(&relay->listener.udp, reply.data, reply.len, sender);
}

/* With IP_RECVERR, each error comes with the start of the datagram that caused it. */
static void take_errors(struct flow *flow, const uv_buf_t *buffer)
{
	int fd = -1;

	uv_fileno((uv_handle_t *)&flow->far, &fd);
	for (ssize_t length; (length = recv(fd, buffer->base, buffer->len, MSG_ERRQUEUE)) >= 0;)
		excuse(flow->relay, &flow->sender, buffer->base, (size_t)length);
}

static void on_reply(uv_udp_t *far, ssize_t length, const uv_buf_t *buffer,
		     const struct sockaddr *from, UNUSED unsigned flags)
{
	struct flow *flow = CONTAINER_OF(far, struct flow, far);

	if (length < 0 || !from) {
		take_errors(flow, buffer);
		return;
	}
	send_to(&flow->relay->listener.udp, buffer->base, (size_t)length, &flow->sender);
	uv_timer_start(&flow->idle, on_idle, IDLE_LIMIT, 0);
}

static struct flow *start_flow(struct relay *relay, const struct sockaddr_in *sender)
{
	uv_handle_t *listener = &relay->listener.handle;
	struct place to = route_destination(&relay->route);
	struct flow *flow = xalloc(sizeof *flow);
	struct err e;
	int fd = netns_socket(to.netns, AF_INET, SOCK_DGRAM, 0, &e);

	*flow = (struct flow){ relay, *sender, .older = listener->data };
	listener->data = flow;
	uv_udp_init(listener->loop, &flow->far);
	uv_timer_init(listener->loop, &flow->idle);
	/* Connected first: libuv allows reuse, and the kernel could then give two flows one port.
	 */
	if (connect(fd, (const struct sockaddr *)&to.address, sizeof to.address) != 0)
		fd_close(&fd);
	if (fd >= 0 && uv_udp_open(&flow->far, fd) == 0 &&
	    setsockopt(fd, IPPROTO_IP, IP_RECVERR, &(int){ 1 }, sizeof(int)) == 0 &&
	    uv_udp_recv_start(&flow->far, allocate, on_reply) == 0)
		return flow;
	end_flow(flow);
	return NULL;
}

static struct flow *flow_of(struct relay *relay, const struct sockaddr_in *sender)
{
	struct flow *oldest = NULL;
	size_t count = 0;

	for (struct flow *flow = relay->listener.handle.data; flow; flow = flow->older) {
		if (flow->sender.sin_port == sender->sin_port &&
		    flow->sender.sin_addr.s_addr == sender->sin_addr.s_addr)
			return flow;
		oldest = flow;
		count++;
	}
	if (count >= MAX_FLOWS)
		end_flow(oldest);
	return start_flow(relay, sender);
}

static void on_datagram(uv_udp_t *listener, ssize_t length, const uv_buf_t *buffer,
			const struct sockaddr *from, UNUSED unsigned flags)
{
	struct relay *relay = CONTAINER_OF(listener, struct relay, listener.udp);
	const struct route *route = &relay->route;
	const struct sockaddr_in *sender = (const struct sockaddr_in *)from;
	SCOPED(buf_free) struct buf reply = { 0 };

	if (length < 0 || !sender)
		return;
	if (route->answer &&
	    route->answer(route->context, (const uint8_t *)buffer->base, (size_t)length, &reply)) {
		send_to(listener, reply.data, reply.len, sender);
		return;
	}

	struct flow *flow = flow_of(relay, sender);
	if (flow)
		uv_timer_start(&flow->idle, on_idle, IDLE_LIMIT, 0);
	if (!flow || !send_to(&flow->far, buffer->base, (size_t)length, NULL))
		excuse(relay, sender, buffer->base, (size_t)length);
}

int datagram_relay_start(uv_loop_t *loop, struct relay *relay, int fd)
{
	uv_udp_t *listener = &relay->listener.udp;

	uv_udp_init(loop, listener);
	listener->data = NULL;

	int status = uv_udp_open(listener, fd);
	/* libuv allows reuse of any socket that it is given, so another could take our address. */
	setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){ 0 }, sizeof(int));
	return status ?: uv_udp_recv_start(listener, allocate, on_datagram);
}

void datagram_relay_stop(struct relay *relay)
{
	while (relay->listener.handle.data)
		end_flow(relay->listener.handle.data);
}
