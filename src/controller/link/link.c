#include "controller/link/link.h"

#include "base/log.h"
#include "controller/link/fetch.h"
#include "controller/link/retry.h"
#include "model/core/model.h"
#include "model/offer/dialling.h"

static void credential_clear(struct credential *credential)
{
	free(credential->stored);
	json_decref(credential->slice);
	*credential = (struct credential){ 0 };
}

void link_use_macaroon(struct link *link, enum credential_kind kind, const char *offer_uuid,
		       const char *stored)
{
	SCOPED(arena_free) struct arena a = { 0 };
	struct credential *credential = &link->credentials[kind];

	if (!stored || str_eq(credential->stored, stored))
		return;
	credential_clear(credential);
	credential->stored = xstrdup(stored);
	credential->slice =
		json_pack("[O]", macaroon_decrypt(&a, link->all->host.key, offer_uuid, stored));
	/* Somebody has consumed the offer again, perhaps to mend what was refused. */
	link->retry.due = link->connection->retry.due = 0;
}

struct link *link_open(struct links *all, struct txn *tx, enum link_kind kind, int64_t id,
		       const struct row *saas)
{
	struct link *link = idmap_get(&all->by_id[kind], id);
	struct api_endpoint endpoint = {
		json_to_strings(tx->arena, row_json(tx->arena, saas, "addresses")),
		row_text(saas, "ca_cert"),
		kind == LINK_CONTROLLER ? NULL : row_text(saas, "model_uuid"),
	};

	if (!link) {
		link = xalloc(sizeof *link);
		*link = (struct link){ all, kind, id };
		idmap_put(&all->by_id[kind], id, link);
	}
	if (!connection_leads_to(link->connection, &endpoint)) {
		link_stop_watching(link, NULL);
		connection_leave(link);
		connection_join(link, &endpoint);
	}
	link->model_id = row_int(saas, "model_id");
	link_use_macaroon(link, CREDENTIAL_OFFER, row_text(saas, "offer_uuid"),
			  row_text(saas, "macaroon"));
	return link;
}

void link_end(struct links *all, enum link_kind kind, int64_t id)
{
	struct link *link = idmap_take(&all->by_id[kind], id);

	if (!link)
		return;
	fetches_abandon(link);
	link_stop_watching(link, NULL);
	connection_leave(link);
	for (size_t i = 0; i < CREDENTIAL_KINDS; i++)
		credential_clear(&link->credentials[i]);
	free(link);
}

bool link_is_ready(struct link *link, const struct txn *tx, int64_t *delay)
{
	int64_t pause = retry_delay(&link->retry, link->all);

	*delay = pause ?: connection_advance(link->connection, tx);
	return !pause && link->connection->state == CONNECTION_UP;
}

int64_t link_settle(struct link *link)
{
	int64_t pause = retry_delay(&link->retry, link->all);

	if (!pause && !link_awaits_answer(link))
		retry_note_success(&link->retry, link->all);
	return pause;
}

void link_warn(const struct link *link, struct txn *tx, const char *message)
{
	const struct links_host *host = &link->all->host;
	json_t *record = json_keep(tx->arena, json_object());

	json_put_text(record, "tag", "controller-0");
	json_put_text(record, "ts", time_format(tx->arena, tx->now));
	json_put_text(record, "sev", log_level_name(LOG_WARNING));
	json_put_text(record, "mod", "juju.worker.remoterelations");
	json_put_text(record, "loc", "");
	json_put_text(record, "msg", message);
	host->log(host->context, row_text(model_get(tx, link->model_id), "uuid"), record);
}
