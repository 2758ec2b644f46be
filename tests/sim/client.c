#include "client.h"

#include "controller.h"
#include "wire.h"

#define REDIAL_DELAY SECOND
/* Every call that can be parked is sent with a shorter timeout. */
#define PATIENCE HOUR

struct client {
	struct sim *sim;
	struct wire *wire;
	const char *model_uuid; /* of the connection */
	json_t *facades;
	int64_t request;
	bool done;
	json_t *reply;
};

void client_create(struct sim *sim)
{
	sim->client = arena_alloc(&sim->arena, sizeof *sim->client);
	sim->client->sim = sim;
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
	struct dialler dialler = { "user", .patient = true, client, receive, lost };
	client->wire = wire_dial(sim, model_uuid, dialler);
	if (!client->wire)
		return false;

	json_t *reply = exchange(client, &sim->arena,
				 login_frame(ADMIN_TAG, sim->controller->admin_password));
	client->facades = json_object_get(json_object_get(reply, "response"), "facades");
	client->model_uuid = arena_strdup(&sim->arena, model_uuid);
	if (!client->facades)
		hang_up(client);
	return client->wire != NULL;
}

/* Of the user's model, even if it is dying. */
static const char *current_uuid(struct sim *sim, struct arena *a)
{
	struct rows models = QUERY(sim, a, "SELECT uuid FROM model WHERE name = ?", MODEL_NAME);
	return models.count ? row_text(models.items[0], "uuid") : NULL;
}

static bool connect_to(struct client *client, bool to_model)
{
	struct sim *sim = client->sim;
	for (int64_t give_up = sim->now + DAY; !sim->violated; sim_run(sim, NULL, REDIAL_DELAY)) {
		SCOPED(arena_free) struct arena a = { 0 };
		const char *uuid = to_model ? current_uuid(sim, &a) : NULL;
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
	connect_to(sim->client, false);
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

struct answer client_call(struct sim *sim, struct arena *a, const char *method, json_t *params)
{
	struct client *client = sim->client;
	const char *facade, *name;
	str_cut(a, method, '.', &facade, &name);
	bool to_model = !str_eq(facade, "ModelManager") && !str_eq(name, "WaitModelsGone");

	struct answer answer = { .lost = true };
	if (!connect_to(client, to_model) || (to_model && !client->model_uuid))
		return answer;
	json_t *reply =
		exchange(client, a,
			 request_frame(client->request + 1, facade, newest_version(client, facade),
				       name, params ? json_incref(params) : json_object()));
	answer.lost = !reply;
	answer.response = json_object_get(reply, "response");
	read_error(reply, &answer);

	enum err_code code = answer.error.code;
	if (code == ERR_NOT_IMPLEMENTED || code == ERR_UNAUTHORIZED ||
	    (code != ERR_TRY_AGAIN && strstr(answer.error.msg, "database: ")))
		violation(sim, "no-errors", "%s: %s", method, answer.error.msg);
	return answer;
}

struct upload {
	struct arena *a;
	bool done;
	const char *url;
	struct err failure;
};

static void uploaded(void *context, const json_t *response, const struct err *failure)
{
	struct upload *upload = context;
	upload->done = true;
	upload->url = arena_strdup(upload->a, json_get_text(response, "charm-url"));
	if (failure)
		upload->failure = *failure;
}

static const char *add_charm(struct sim *sim, struct arena *a, const struct sim_charm *charm,
			     struct edition edition, bool staged)
{
	json_t *params = json_pack("{sb ss si so}", "staged", staged, "sha256",
				   charm_hash(a, charm, edition), "size", 1000, "charm",
				   charm_document(charm, edition));
	struct upload upload = { .a = a };
	struct http_call call = {
		.model_uuid = current_uuid(sim, a),
		.auth_tag = ADMIN_TAG,
		.password = sim->controller->admin_password,
		.method = "AddCharm",
		.params = json_keep(a, params),
		.context = &upload,
		.done = uploaded,
	};

	while (!upload.url && connect_to(sim->client, true)) {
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
			violation(sim, "no-errors", "uploading a charm: %s", upload.failure.msg);
	}
	return upload.url;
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
