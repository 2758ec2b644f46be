/* Between the engine and the links: reports in, and orders out. */

#include "controller/link/link.h"
#include "model/offer/dialling.h"
#include "model/offer/remote_relation.h"
#include "model/offer/saas.h"

struct stored_report {
	enum dial_event event;
	int64_t connection;
	char *text;
	json_t *frame;
	STAILQ_ENTRY(stored_report) queue;
};

static const struct row *(*const entity_getters[LINK_KINDS])(struct txn *tx, int64_t id) = {
	[LINK_OFFER] = saas_get,
	[LINK_CONTROLLER] = saas_get,
	[LINK_RELATION] = remote_relation_get,
	[LINK_FAREWELL] = farewell_get,
};

struct links *links_new(struct links_host host)
{
	struct links *all = xalloc(sizeof *all);

	all->host = host;
	STAILQ_INIT(&all->reports);
	return all;
}

void links_report(struct links *all, const struct dial_report *report)
{
	struct stored_report *stored = xalloc(sizeof *stored);

	*stored = (struct stored_report){ report->event, report->connection, xstrdup(report->text),
					  json_incref(report->frame) };
	STAILQ_INSERT_TAIL(&all->reports, stored, queue);
}

bool links_have_reports(const struct links *all)
{
	return !STAILQ_EMPTY(&all->reports);
}

static void drop_report(struct links *all)
{
	struct stored_report *report = STAILQ_FIRST(&all->reports);

	STAILQ_REMOVE_HEAD(&all->reports, queue);
	json_decref(report->frame);
	free(report->text);
	free(report);
}

static void take_frame(struct connection *connection, struct txn *tx, json_t *frame)
{
	int64_t id = json_get_int(frame, "request-id");
	struct remote_call *call = id ? idmap_get(&connection->all->calls, id) : NULL;

	if (connection->state == CONNECTION_LOGGING_IN && id == connection->login_id)
		connection_take_login(connection, tx, frame);
	/* One controller must not answer for another. */
	if (!call || call->connection != connection)
		return;

	const struct link *link = call->link;
	call_take_reply(call, tx, link ? entity_getters[link->kind](tx, link->id) : NULL, frame);
}

static void take_report(struct connection *connection, struct txn *tx,
			const struct stored_report *report)
{
	struct err e;

	switch (report->event) {
	case DIAL_OPENED:
		connection_opened(connection, report->text);
		break;
	case DIAL_RECEIVED:
		take_frame(connection, tx, report->frame);
		break;
	case DIAL_CLOSED:
		err_set(&e, ERR_UNREACHABLE, "%s", report->text);
		connection_lost(connection, tx, &e);
		break;
	}
}

void links_take_report(struct links *all, struct txn *tx)
{
	const struct stored_report *report = STAILQ_FIRST(&all->reports);
	struct connection *connection = idmap_get(&all->dialled, report->connection);

	if (connection)
		take_report(connection, tx, report);
	drop_report(all);
}

static void drop_orders(struct links *all)
{
	arena_free(&all->orders_arena);
	all->orders = NULL;
	all->order_count = 0;
}

void links_release(struct links *all, void (*dial)(void *context, const struct dial_order *order),
		   void *context)
{
	for (size_t i = 0; dial && i < all->order_count; i++)
		dial(context, &all->orders[i]);
	drop_orders(all);
}

void links_reset(struct links *all)
{
	size_t kept = 0;

	while (!LIST_EMPTY(&all->connections)) {
		const struct link *link = LIST_FIRST(&LIST_FIRST(&all->connections)->links);

		link_end(all, link->kind, link->id);
	}
	for (size_t i = 0; i < all->order_count; i++)
		if (all->orders[i].action == DIAL_CLOSE)
			all->orders[kept++] = all->orders[i];
	all->order_count = kept;
}

void links_free(struct links *all)
{
	links_reset(all);
	drop_orders(all);
	while (links_have_reports(all))
		drop_report(all);
	for (size_t i = 0; i < LINK_KINDS; i++)
		idmap_free(&all->by_id[i]);
	idmap_free(&all->dialled);
	idmap_free(&all->calls);
	free(all);
}
