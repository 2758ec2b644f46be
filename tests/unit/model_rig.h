/*
 * Real commands on a real engine, in one process and on a store in memory. This file takes the
 * place of the client's sockets. No cloud answers and no agent runs, so every machine stays pending
 * and whatever needs a hook to go stays dying. The clock stands still.
 */
#pragma once

#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>

#include "base/clock.h"
#include "base/digest.h"
#include "cli/cli.h"
#include "controller/engine/engine.h"
#include "expect.h"
#include "model/access/password.h"
#include "net/http_client.h"
#include "net/rpc_client.h"
#include "net/ws_client.h"
#include "spec/charm/charm.h"

#define RIG_ADDRESS "127.0.0.1:17070"
#define RIG_UUID "0badcafe-0000-4000-8000-000000000000"
#define RIG_PASSWORD "generated"
#define RIG_BASE "debian@12"

static struct rig {
	struct store *store;
	struct engine *engine;
	json_t *models; /* {name: uuid} of the first two */

	/* What the engine has asked of its host. */
	bool turn_due, commit_due;
	const char *hash;
	struct hub_job *hub_job;
	struct cloud_job *listing; /* of subnets, which a test may answer */
	int64_t turn_delay;        /* until the next turn that it wants */
	size_t commits;
	const struct err *commit_failure; /* for the next one */

	int64_t elapsed;                              /* a test may move the clock */
	void (*dial)(const struct dial_order *order); /* and play another controller */
	const char *input;                            /* of the next command */
} rig;

/* The engine's host */

static int64_t rig_clock(UNUSED void *context)
{
	return 1800000000 * SECOND + rig.elapsed;
}

static void rig_schedule_turn(UNUSED void *context, int64_t delay)
{
	rig.turn_due = delay == 0;
	rig.turn_delay = delay;
}

static void rig_commit(UNUSED void *context)
{
	rig.commit_due = true;
	rig.commits++;
}

static void rig_hold_cloud_job(UNUSED void *context, struct cloud_job *job)
{
	if (job->for_subnets && !rig.listing)
		rig.listing = job;
	else
		arena_defer(a, (void (*)(void *))cloud_job_free, job);
}

static void rig_compute(UNUSED void *context, struct hub_job *job)
{
	assert_non_null(job->compute);
	job->answer = job->compute(&job->arena, job->question, &job->error);
	rig.hub_job = job;
}

static void rig_dial(UNUSED void *context, const struct dial_order *order)
{
	if (rig.dial)
		rig.dial(order);
}

static void rig_hash_password(UNUSED void *context, const char *setting, const char *password)
{
	rig.hash = password_hash_chosen(a, setting, password);
}

static void rig_drop_record(UNUSED void *context, UNUSED const char *model,
			    UNUSED const json_t *record)
{
}

static void rig_drop_log(UNUSED void *context, UNUSED const char *model)
{
}

static void rig_drop_plan(UNUSED void *context, UNUSED const struct binary_plan *plan)
{
}

static void rig_settle(void)
{
	while (rig.commit_due || rig.hash || rig.hub_job || rig.turn_due) {
		struct rig due = rig;

		if (due.commit_due) {
			rig.commit_due = false;
			rig.commit_failure = NULL;
			if (due.commit_failure)
				store_abandon(rig.store);
			else
				expect_ok(store_commit(rig.store, e));
			engine_committed(rig.engine, due.commit_failure);
		} else if (due.hash) {
			rig.hash = NULL;
			engine_password_hashed(rig.engine, due.hash);
		} else if (due.hub_job) {
			rig.hub_job = NULL;
			engine_hub_done(rig.engine, due.hub_job);
		} else {
			rig.turn_due = false;
			engine_turn(rig.engine);
		}
	}
}

/* The client's sockets. The linker takes these, and leaves the real ones in the archive. */

struct ws_client {
	struct peer *peer;
	struct strings frames;
	size_t read;
};

static void rig_keep_frame(void *context, const json_t *frame)
{
	struct ws_client *client = context;

	strings_add(a, &client->frames, json_text(a, frame));
}

static void rig_ignore_close(UNUSED void *context)
{
}

struct ws_client *ws_client_open(const struct ws_dial *dial, UNUSED struct err *error)
{
	struct ws_client *client = arena_alloc(a, sizeof *client);
	struct peer_link link = { client, rig_keep_frame, rig_ignore_close, "127.0.0.1" };

	client->peer = engine_connect(rig.engine, dial->endpoint->model_uuid, link);
	return client;
}

void ws_client_close(struct ws_client *client)
{
	if (client)
		engine_disconnect(rig.engine, client->peer);
}

const char *ws_client_address(UNUSED const struct ws_client *client)
{
	return RIG_ADDRESS;
}

void ws_client_limit_silence(UNUSED struct ws_client *client, UNUSED int64_t limit)
{
}

bool ws_client_send(struct ws_client *client, const char *text, size_t length, struct err *error)
{
	engine_receive(rig.engine, client->peer, json_parse(a, text, length, error));
	rig_settle();
	return true;
}

enum ws_read ws_client_read(struct ws_client *client, struct buf *message, struct err *error)
{
	if (client->read == client->frames.count) {
		err_set(error, ERR_INTERNAL, "the call would wait for ever");
		return WS_READ_FAILED;
	}
	buf_clear(message);
	buf_puts(message, client->frames.items[client->read++]);
	return WS_READ_MESSAGE;
}

bool http_fetch(UNUSED struct arena *arena, const struct http_fetch *request,
		UNUSED struct http_reply *reply, struct err *error)
{
	return err_set(error, ERR_INTERNAL, "the rig does not fetch %s", request->url);
}

struct rig_upload {
	struct http_reply *reply;
	struct err *error;
};

static void rig_uploaded(void *context, const json_t *response, const struct err *failure)
{
	struct rig_upload *upload = context;

	if (failure) {
		*upload->error = *failure;
		return;
	}
	upload->reply->body = json_text(a, response);
	upload->reply->length = strlen(upload->reply->body);
}

/* The one route that is served: /model/UUID/charms. */
bool http_fetch_api(UNUSED struct arena *arena, const struct api_endpoint *endpoint,
		    const struct http_fetch *request, struct http_reply *reply, struct err *error)
{
	struct file_digest digest;

	assert_non_null(strstr(request->url, "/charms?schema=local&staged=true"));
	expect_ok(file_digest(a, *request->body_fd, &digest, e));

	json_t *charm = charm_read(a, arena_printf(a, "/proc/self/fd/%d", *request->body_fd), e);
	expect_ok(charm);
	struct http_call call = {
		.model_uuid = endpoint->model_uuid,
		.auth_tag = request->user,
		.password = request->password,
		.method = "AddCharm",
		.params = json_keep(a, json_pack("{s:s, s:I, s:O, s:b}", "sha256", digest.sha256,
						 "size", (json_int_t)digest.size, "charm", charm,
						 "staged", true)),
		.context = &(struct rig_upload){ reply, error },
		.done = rig_uploaded,
	};
	*reply = (struct http_reply){ HTTP_OK };
	engine_http_call(rig.engine, &call);
	rig_settle();
	return reply->body != NULL;
}

/* Charms, as directories of the test's own. */

/* `more` goes into metadata.yaml. */
static inline void put_charm(const char *directory, const char *more)
{
	put_file(path_join(a, directory, "metadata.yaml"),
		 arena_printf(a, "name: %s\nsummary: s\ndescription: d\n%s\n", path_base(directory),
			      more));
}

static inline void put_manifest(const char *directory, const char *architecture,
				const char *releases)
{
	struct strings each = strings_split(a, releases, " ");
	const char *text = "bases:\n";

	for (size_t i = 0; i < each.count; i++)
		text = arena_printf(a, "%s- {name: ubuntu, channel: '%s', architectures: [%s]}\n",
				    text, each.items[i], architecture);
	put_file(path_join(a, directory, "manifest.yaml"), text);
}

/* A controller `local`, its model `default`, and the charms ./probe and ./probe-sub. */

static inline int rig_start(void **state)
{
	struct controller_seed seed = {
		.uuid = RIG_UUID,
		.name = "local",
		.admin_password = RIG_PASSWORD,
		.cloud = "local",
		.cloud_type = "local",
		.region = "localhost",
		.base = RIG_BASE,
		.hostname = "controller",
		.address = "127.0.0.1",
		.first_model = "default",
	};
	struct engine_host host = {
		.random = random_system(),
		.ca_cert = "a certificate",
		.wall_clock = rig_clock,
		.steady_clock = rig_clock,
		.schedule_turn = rig_schedule_turn,
		.commit = rig_commit,
		.start_cloud_job = rig_hold_cloud_job,
		.start_hub_job = rig_compute,
		.dial = rig_dial,
		.hash_password = rig_hash_password,
		.log = rig_drop_record,
		.model_removed = rig_drop_log,
		.binaries_changed = rig_drop_plan,
	};

	if (enter_sandbox(state) != 0)
		return -1;
	rig = (struct rig){ store_open(":memory:", e), .models = json_keep(a, json_object()) };
	expect_ok(rig.store && engine_seed(rig.store, host.random, rig_clock(NULL), &seed,
					   rig.models, json_keep(a, json_array()), e));
	strings_add(a, &host.api_addresses, RIG_ADDRESS);
	rig.engine = engine_start(rig.store, &host);

	unsetenv("JUJU_MODEL");
	unsetenv("JUJU_CONTROLLER");
	setenv("JUJU_DATA", path_join(a, *state, "data"), true);
	put_file("data/controllers.yaml",
		 "current-controller: local\n"
		 "controllers:\n"
		 "  local: {uuid: " RIG_UUID ", api-endpoints: ['" RIG_ADDRESS "'], ca-cert: c}\n");
	put_file("data/accounts.yaml",
		 "controllers: {local: {user: admin, password: " RIG_PASSWORD "}}");
	put_file("data/models.yaml", "controllers: {local: {current-model: admin/default}}");

	put_charm("probe", "provides: {out: probe}\nrequires: {in: probe}\npeers: {peers: peers}");
	put_file("probe/config.yaml",
		 "options: {text: {type: string, default: hello}, ratio: {type: float}}");
	put_charm("probe-sub", "subordinate: true\n"
			       "requires:\n"
			       "  host: {interface: juju-info, scope: container}\n"
			       "  in: {interface: probe, scope: container}");
	return 0;
}

static inline int rig_stop(void **state)
{
	if (rig.listing)
		cloud_job_free(rig.listing);
	engine_free(rig.engine);
	store_close(rig.store);
	return leave_sandbox(state);
}

#define RIG_CASE(name) cmocka_unit_test_setup_teardown(name, rig_start, rig_stop)

/* Commands. Their words are separated by spaces, and nothing is quoted. */

struct outcome {
	int status;
	const char *out, *err;
};

static inline struct outcome rig_run(const char *line)
{
	struct strings words = strings_split(a, arena_printf(a, "geas %s", line), " ");
	const char *texts[] = { str_or(rig.input, ""), "", "" };
	int saved[COUNT_OF(texts)];

	rig.input = NULL;
	strings_add(a, &words, NULL);
	fflush(NULL);
	for (int fd = 0; fd <= STDERR_FILENO; fd++) {
		SCOPED(fd_close) int file = memfd_create("stream", MFD_CLOEXEC);

		assert_true(pwrite(file, texts[fd], strlen(texts[fd]), 0) >= 0);
		saved[fd] = dup(fd);
		dup2(file, fd);
	}

	int status = cli_main((int)words.count - 1, (char **)words.items);
	for (int fd = 0; fd <= STDERR_FILENO; fd++) {
		lseek(fd, 0, SEEK_SET);
		texts[fd] = fd_read_all(a, fd, 64 * MIB, NULL, e);
		dup2(saved[fd], fd);
		close(saved[fd]);
	}
	return (struct outcome){ status, texts[STDOUT_FILENO], texts[STDERR_FILENO] };
}

/* It must succeed. */
static inline struct outcome geas(const char *line)
{
	struct outcome outcome = rig_run(line);

	if (outcome.status != 0)
		fail_msg("geas %s\nfailed: %s", line, outcome.err);
	return outcome;
}

static inline json_t *geas_json(const char *line)
{
	const char *text = geas(arena_printf(a, "%s --format json", line)).out;
	json_t *value = json_parse(a, text, strlen(text), e);

	expect_ok(value);
	return value;
}

#define expect_part(text, part)                                        \
	do {                                                           \
		const char *whole = (text);                            \
		if (!strstr(whole, part))                              \
			fail_msg("wanted: %s\nin: %s", (part), whole); \
	} while (0)

/* All that commands decide in the current model. The export fails while that is empty. */
static inline const char *rig_model(void)
{
	return arena_printf(a, "%s%s%s%s", geas("status --format json").out,
			    rig_run("export-bundle").out, geas("model-config").out,
			    geas("model-constraints").out);
}

struct refusal {
	const char *line, *cause;
};

/* Each must fail, name its cause, and leave the current model as it was. */
static inline void expect_refusals_of(const struct refusal *rows, size_t count)
{
	const char *before = rig_model();

	for (const struct refusal *row = rows; row < rows + count; row++) {
		struct outcome outcome = rig_run(row->line);

		if (outcome.status == 0 || !strstr(outcome.err, row->cause))
			fail_msg("geas %s\nwanted an error with: %s\ngot status %d: %s", row->line,
				 row->cause, outcome.status, outcome.err);
	}
	assert_string_equal(rig_model(), before);
}

#define expect_refusals(rows) expect_refusals_of(rows, COUNT_OF(rows))
#define expect_refusal(line, cause) expect_refusals_of(&(struct refusal){ line, cause }, 1)

/* "web/0=0 side/0=web/0": each unit's machine or principal. Dying units are left out. */
static inline const char *placements(void)
{
	struct strings found = { 0 };

	JSON_EACH_KEY (name, application, at(geas_json("status"), "applications")) {
		JSON_EACH_KEY (unit, shown, json_object_get(application, "units")) {
			if (json_object_get(at(shown, "juju-status"), "life"))
				continue;
			strings_add(
				a, &found,
				arena_printf(a, "%s=%s", unit, json_get_text(shown, "machine")));
			JSON_EACH_KEY (subordinate, its, json_object_get(shown, "subordinates"))
				if (!json_object_get(at(its, "juju-status"), "life"))
					strings_add(a, &found,
						    arena_printf(a, "%s=%s", subordinate, unit));
		}
	}
	strings_sort_natural(found);
	return strings_join(a, found, " ");
}

/* Calls that no command makes. */

/* `params` is as for json(). NULL, with `e`, if the call fails. */
static inline json_t *rig_call(struct rpc_client *client, const char *method, const char *params)
{
	struct rpc_request request = { .params = json(params) };

	str_cut(a, method, '.', &request.facade, &request.method);
	return rpc_client_call(client, a, &request, e);
}

/* `model` is one of the first two, or NULL for the controller. The test closes it. */
static inline struct rpc_client *rig_log_in(const char *model, const char *user,
					    const char *password)
{
	struct api_endpoint endpoint = { .model_uuid =
						 json_get_text(rig.models, str_or(model, "")) };
	struct rpc_client *client = rpc_client_open(&endpoint, 0, e);

	expect_ok(rig_call(
		client, "Admin.Login",
		arena_printf(a, "{'auth-tag':'user-%s','credentials':'%s'}", user, password)));
	return client;
}
