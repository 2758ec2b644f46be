/* Connections to other controllers: dialling, logging in, and forgetting all when one is lost. */
#pragma once

#include "controller/link/state.h"

#define RELATIONS_FACADE "CrossModelRelations"

/* False for NULL. */
bool connection_leads_to(const struct connection *connection, const struct api_endpoint *endpoint);
/* For a link that is on none. */
void connection_join(struct link *link, const struct api_endpoint *endpoint);
/* The last to leave closes it. */
void connection_leave(struct link *link);

/* Dials, or gives up a login, if that is due. Gives the time until something else is, or 0. */
int64_t connection_advance(struct connection *connection, const struct txn *tx);
void connection_opened(struct connection *connection, const char *address);
void connection_take_login(struct connection *connection, const struct txn *tx, json_t *frame);
void connection_lost(struct connection *connection, const struct txn *tx, const struct err *why);

/* These give the request's id. */
int64_t connection_send(struct connection *connection, const struct rpc_request *request,
			struct err *e);
int64_t connection_ask_discharge(struct connection *connection, const char *form);

void remote_call_free(struct remote_call *call);
/* The link no longer wants its answer. */
void remote_call_disown(struct remote_call *call);
/* The other controller may have missed anything that the link has said. */
void conversation_forget(struct conversation *said);
