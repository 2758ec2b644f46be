#include "client.h"

#include "api/rpc/receipts.h"
#include "controller.h"
#include "net/rpc.h"
#include "wire.h"

#define REDIAL_DELAY SECOND
/* Every call that can be parked is sent with a shorter timeout. */
#define PATIENCE HOUR
#define CONTROLLER_MODEL "controller"

struct client {
	struct sim *sim;
	struct wire *wire;
	const char *model_uuid; /* of the connection */
	json_t *facades;
	const char *session;
	int64_t request, serial, next_receipt;
	bool done;
	json_t *reply;
};

void client_create(struct sim *sim)
{
	sim->client = arena_alloc(&sim->arena, sizeof *sim->client);
	sim->client->sim = sim;
	sim->client->session = random_secret(&sim->dice.random, &sim->arena);
}

static void receive(void *context, json_t *frame)
{
	struct client *client = context;
	if (client->done || json_get_int(frame, "request-id") != client->request)
		return;
	client->reply = json_incref(frame);
	client->done = true;
}

static void lost(void *context)
{
	struct client *client = context;
	client->wire = NULL;
	client->done = true;
}

/* Takes the frame. NULL if the connection broke. */
static json_t *exchange(struct client *client, struct arena *a, json_t *frame)
{
	struct sim *sim = client->sim;
	json_keep(a, frame);
	client->request = json_get_int(frame, "request-id");
	client->done = false;
	client->reply = NULL;
	wire_send(client->wire, frame);
	if (!sim_run(sim, &client->done, PATIENCE))
		violation(sim, "settles", "%s was never answered", json_get_text(frame, "request"));
	return json_keep(a, client->reply);
}

static void hang_up(struct client *client)
{
	if (client->wire)
		wire_close(client->wire);
	client->wire = NULL;
}

static bool log_in(struct client *client, const char *model_uuid)
{
	struct sim *sim = client->sim;
	struct dialler dialler = { "user", .pings = true, client, receive, lost };
	client->wire = wire_dial(sim, model_uuid, dialler);
	if (!client->wire)
		return false;

	json_t *login = login_frame(ADMIN_TAG, sim->controller->admin_password);
	json_put_text(json_object_get(login, "params"), "session", client->session);

	json_t *response = json_object_get(exchange(client, &sim->arena, login), "response");
	client->facades = json_object_get(response, "facades");
	client->next_receipt = json_get_int(response, "next-receipt");
	client->model_uuid = arena_strdup(&sim->arena, model_uuid);
	if (!client->facades)
		hang_up(client);
	return client->wire != NULL;
}

/* Even of one that is dying. */
static const char *uuid_of(struct sim *sim, struct arena *a, const char *model)
{
	struct rows models = QUERY(sim, a, "SELECT uuid FROM model WHERE name = ?", model);
	return models.count ? row_text(models.items[0], "uuid") : NULL;
}

/* To /api if `model` is NULL, or does not exist. */
static bool connect_to(struct client *client, const char *model)
{
	struct sim *sim = client->sim;
	for (int64_t give_up = sim->now + DAY; !sim->violated; sim_run(sim, NULL, REDIAL_DELAY)) {
		SCOPED(arena_free) struct arena a = { 0 };
		const char *uuid = model ? uuid_of(sim, &a, model) : NULL;
		if (!str_eq(uuid, client->model_uuid))
			hang_up(client);
		if (client->wire || log_in(client, uuid))
			return true;
		if (sim->now > give_up)
			violation(sim, "settles", "the user cannot log in");
	}
	return false;
}

void client_sync(struct sim *sim)
{
	hang_up(sim->client);
	connect_to(sim->client, NULL);
}

static int64_t newest_version(const struct client *client, const char *facade)
{
	int64_t newest = 0;
	JSON_EACH (offered, client->facades)
		if (str_eq(json_get_text(offered, "name"), facade))
			JSON_EACH (version, json_object_get(offered, "versions"))
				newest = max_i64(newest, json_integer_value(version));
	return newest;
}

static void read_error(json_t *reply, struct answer *answer)
{
	if (json_object_get(reply, "error"))
		err_set(&answer->error, err_code_parse(json_get_text(reply, "error-code")), "%s",
			json_get_or(reply, "error", ""));
	JSON_EACH_KEY (key, list, answer->response) {
		JSON_EACH (item, list) {
			const json_t *error = json_object_get(item, "error");
			if (json_is_object(error) && !answer->error.code)
				err_set(&answer->error,
					err_code_parse(json_get_text(error, "code")), "%s",
					json_get_or(error, "message", ""));
		}
	}
}

/* Borrows the frame. NULL only if the model has gone. */
static json_t *send_until_answered(struct client *client, struct arena *a, const char *model,
				   json_t *frame)
{
	struct sim *sim = client->sim;
	const char *uuid = client->model_uuid;
	int64_t next_receipt = client->next_receipt;
	json_t *params = json_object_get(frame, "params");
	int64_t deadline = sim->now + json_get_int(params, "wait-timeout") / NANOSECONDS_PER_MS;

	json_put_int(frame, "serial", ++client->serial);
	for (bool resent = false;; resent = true) {
		json_put_int(frame, "request-id", client->request + 1);

		json_t *reply = exchange(client, a, json_incref(frame));
		if (reply &&
		    !(resent && str_after(json_get_or(reply, "error", ""), COMMIT_REFUSAL)))
			return reply;
		if (!connect_to(client, model) || !str_eq(client->model_uuid, uuid))
			return NULL;
		json_put_int(frame, "resent-since", next_receipt);
		if (json_object_get(params, "wait-timeout"))
			json_put_int(params, "wait-timeout",
				     max_i64(deadline - sim->now, 1) * NANOSECONDS_PER_MS);
	}
}

static struct answer call_in(struct sim *sim, struct arena *a, const char *model,
			     const char *method, json_t *params)
{
	struct client *client = sim->client;
	const char *facade, *name;
	str_cut(a, method, '.', &facade, &name);
	if (str_eq(facade, "ModelManager") || str_eq(facade, "HighAvailability") ||
	    str_eq(facade, "ApplicationOffers") || str_eq(name, "WaitModelsGone"))
		model = NULL;

	struct answer answer = { .lost = true };
	if (!connect_to(client, model) || (model && !client->model_uuid))
		return answer;
	json_t *frame = request_frame(0, facade, newest_version(client, facade), name,
				      params ? json_copy(params) : json_object());
	json_t *reply = send_until_answered(client, a, model, json_keep(a, frame));
	answer.lost = !reply;
	answer.response = json_object_get(reply, "response");
	read_error(reply, &answer);

	enum err_code code = answer.error.code;
	if (code == ERR_NOT_IMPLEMENTED || code == ERR_UNAUTHORIZED ||
	    (code != ERR_TRY_AGAIN && strstr(answer.error.msg, "database: ")))
		violation(sim, "no-errors", "%s: %s", method, answer.error.msg);
	return answer;
}

struct answer client_call(struct sim *sim, struct arena *a, const char *method, json_t *params)
{
	return call_in(sim, a, sim->model, method, params);
}

struct answer client_call_controller(struct sim *sim, struct arena *a, const char *method,
				     json_t *params)
{
	return call_in(sim, a, CONTROLLER_MODEL, method, params);
}

struct upload {
	struct arena *a;
	bool done;
	json_t *response;
	struct err failure;
};

static void uploaded(void *context, const json_t *response, const struct err *failure)
{
	struct upload *upload = context;
	upload->done = true;
	upload->response = json_keep(upload->a, json_deep_copy(response));
	if (failure)
		upload->failure = *failure;
}

/* Takes the params. It is repeated until it succeeds; NULL after a violation. */
static json_t *call_route(struct sim *sim, struct arena *a, const char *method, json_t *params)
{
	struct upload upload = { .a = a };
	struct http_call call = {
		.model_uuid = uuid_of(sim, a, sim->model),
		.auth_tag = ADMIN_TAG,
		.password = sim->controller->admin_password,
		.method = method,
		.params = json_keep(a, params),
		.context = &upload,
		.done = uploaded,
	};

	while (!upload.response && connect_to(sim->client, sim->model)) {
		int64_t life = sim->controller->life;
		upload = (struct upload){ .a = a };
		if (!sim->controller->engine) {
			sim_run(sim, NULL, REDIAL_DELAY);
			continue;
		}
		engine_http_call(sim->controller->engine, &call);
		do
			sim_run(sim, &upload.done, REDIAL_DELAY);
		while (!upload.done && sim->controller->life == life && !sim->violated);
		if (upload.failure.code && upload.failure.code != ERR_TRY_AGAIN &&
		    sim->controller->life == life)
			violation(sim, "no-errors", "%s: %s", method, upload.failure.msg);
	}
	return upload.response;
}

static const char *add_charm(struct sim *sim, struct arena *a, const struct sim_charm *charm,
			     struct edition edition, bool staged)
{
	json_t *params = json_pack("{sb ss si so}", "staged", staged, "sha256",
				   charm_hash(a, charm, edition), "size", 1000, "charm",
				   charm_document(charm, edition));
	return json_get_text(call_route(sim, a, "AddCharm", params), "charm-url");
}

const char *client_upload(struct sim *sim, struct arena *a, const struct sim_charm *charm,
			  struct edition edition)
{
	return add_charm(sim, a, charm, edition, false);
}

const char *client_stage(struct sim *sim, struct arena *a, const struct sim_charm *charm,
			 struct edition edition)
{
	return add_charm(sim, a, charm, edition, true);
}

const char *client_upload_resource(struct sim *sim, struct arena *a, const char *application)
{
	json_t *wanted = json_keep(a, json_pack("{s[{ss}]}", "resources", "name", SIM_RESOURCE));
	const char *id = NULL;

	while (!id && !sim->violated) {
		struct answer answer = client_call(sim, a, "Resources.AddPendingResources", wanted);
		id = json_string_value(
			json_array_get(json_object_get(answer.response, "pending-ids"), 0));
		if (answer.error.code && answer.error.code != ERR_TRY_AGAIN)
			violation(sim, "no-errors", "adding a resource: %s", answer.error.msg);
	}
	if (id)
		call_route(sim, a, "AddResource",
			   json_pack("{ss ss ss ss ss si}", "application", application, "name",
				     SIM_RESOURCE, "pending-id", id, "sha256", id, "sha384", id,
				     "size", 1));
	return id;
}
