/* Besides not crashing, what a parser accepts must read the same once it is written out again. */
#include <assert.h>

#include "agent/tools/frames.h"
#include "base/fields.h"
#include "base/flags.h"
#include "cloud/network/names.h"
#include "fuzz.h"
#include "net/http.h"
#include "net/rpc.h"
#include "net/url.h"
#include "net/ws.h"
#include "spec/bundle/bundle.h"
#include "spec/charm/action_params.h"
#include "spec/charm/config.h"
#include "spec/charm/parts.h"
#include "spec/constraints.h"
#include "spec/macaroon.h"
#include "spec/names.h"
#include "spec/placement.h"
#include "spec/registration.h"
#include "spec/version.h"

#define MESSAGE_LIMIT KIB
#define SOME_UUID "0f0e0d0c-0b0a-4908-8706-050403020100"

/* The events in the input, when it arrives `step` bytes at a time. */
static const char *read_frames(struct fuzz_input in, enum ws_side side, size_t step)
{
	SCOPED(ws_reader_free) struct ws_reader reader = { side, MESSAGE_LIMIT };
	SCOPED(buf_free) struct buf events = { 0 };
	enum ws_event event = WS_NEED_MORE;
	struct err e;

	for (size_t at = 0; at < in.length && event != WS_FAILED; at += step) {
		struct bytes input = { in.bytes + at, step }, payload;

		while (input.length && event != WS_FAILED) {
			event = ws_read(&reader, &input, &payload, &e);
			if (event == WS_GOT_CLOSE)
				ws_describe_close(payload, &e);
			if (event == WS_FAILED)
				buf_puts(&events, "failed");
			else if (event != WS_NEED_MORE)
				buf_printf(&events, "%d:%s ", event,
					   str_hex(in.arena, payload.data, payload.length));
		}
	}
	return arena_strdup(in.arena, buf_text(&events));
}

static void fuzz_websocket(struct fuzz_input in)
{
	assert(str_eq(read_frames(in, WS_SERVER, 1), read_frames(in, WS_SERVER, in.length)));
	assert(str_eq(read_frames(in, WS_CLIENT, 1), read_frames(in, WS_CLIENT, in.length)));
}

static void examine_head(struct arena *a, const struct http_head *head)
{
	SCOPED(buf_free) struct buf written = { 0 };
	const char *path = str_or(head->target, ""), *rest = "", *user, *password;
	struct strings captures = { 0 };
	struct query query;
	struct err e;

	assert(http_head_write(&written, head, &e));
	str_cut(a, path, '?', &path, &rest);
	path_match(a, "/model-*/charms/*", path, &captures);
	if (query_parse(a, rest, &query, &e))
		query_get_all(a, query, "level");
	if (basic_auth_decode(a, http_header(head->headers, "Authorization"), &user, &password))
		assert(!strchr(user, ':'));
}

static void read_message(struct fuzz_input in, enum http_kind kind, size_t step)
{
	struct http_reader *reader = http_reader_new(in.arena, kind);
	struct err e;

	for (size_t at = 0; at < in.length; at += step) {
		struct bytes input = { in.bytes + at, step }, body;

		for (enum http_event event;
		     (event = http_read(reader, &input, &body, &e)) != HTTP_NEED_MORE;) {
			if (event == HTTP_FAILED || event == HTTP_GOT_END)
				return;
			if (event == HTTP_GOT_HEAD)
				examine_head(in.arena, http_reader_head(reader));
			else
				assert(body.data >= in.bytes &&
				       body.data + body.length <= in.bytes + in.length);
		}
	}
}

static void fuzz_http(struct fuzz_input in)
{
	struct err e;

	read_message(in, HTTP_READ_REQUEST, 1);
	read_message(in, HTTP_READ_REQUEST, in.length);
	read_message(in, HTTP_READ_RESPONSE, in.length);
	http_error_parse(HTTP_BAD_REQUEST, in.text, in.length, &e);
}

struct every_kind {
	const char *text;
	int64_t number;
	bool flag;
	struct strings words;
	struct duration wait;
	json_t *object;
	struct json_list list;
};

static void fuzz_rpc(struct fuzz_input in)
{
	static const struct field fields[] = {
		{ "type", AT(struct every_kind, text), .required = true },
		{ "version", AT(struct every_kind, number) },
		{ "force", AT(struct every_kind, flag) },
		{ "tags", AT(struct every_kind, words) },
		{ "wait", AT(struct every_kind, wait) },
		{ "params", AT(struct every_kind, object) },
		{ "entities", AT(struct every_kind, list) },
		{ "later", AT(struct every_kind, object), .unbuilt = true },
		{ 0 },
	};
	struct every_kind decoded = { 0 };
	struct err e;
	json_t *frame = rpc_decode(in.arena, in.bytes, in.length, &e);

	if (!frame)
		return;
	if (fields_decode(in.arena, frame, fields, &decoded, &e))
		assert(decoded.text);
	rpc_response(frame, &e);

	const char *again = json_text(in.arena, frame);
	assert(rpc_decode(in.arena, again, strlen(again), &e));
}

static void parse_tool_arguments(struct arena *a, struct strings words)
{
	static const struct flag flags[] = {
		{ "format", 'f', "", AT(struct every_kind, text) },
		{ "relation", 'r', "", AT(struct every_kind, number) },
		{ "app", 'a', "", AT(struct every_kind, flag) },
		{ "file", 0, "", AT(struct every_kind, words) },
		{ "wait", 0, "", AT(struct every_kind, wait), .value_optional = true },
		{ 0 },
	};
	struct every_kind values = { 0 };
	struct command_line line = { words };
	struct err e;

	if (flags_parse(a, &line, &(struct flag_set){ flags, &values }, 1, &e))
		assert(line.positionals.count <= words.count);
}

static void fuzz_hook_tool(struct fuzz_input in)
{
	struct bytes input = { in.bytes, in.length };

	for (struct tool_frame frame;
	     frame_decode(input.data, input.length, &frame) == FRAME_COMPLETE;) {
		SCOPED(buf_free) struct buf again = { 0 };
		struct strings words = { 0 };

		if (frame_decode_words(in.arena, frame, &words)) {
			frame_put_words(&again, frame.kind, words);
			assert(again.len == FRAME_HEADER_SIZE + frame.length);
			assert(memcmp(again.data, input.data, again.len) == 0);
			parse_tool_arguments(in.arena, words);
		}
		bytes_skip(&input, FRAME_HEADER_SIZE + frame.length);
	}
}

static void fuzz_names(struct fuzz_input in)
{
	struct arena *a = in.arena;
	enum tag_kind kind;
	const char *name, *again;
	struct err e;

	if (unit_name_valid(in.text))
		assert(application_name_valid(unit_application(a, in.text)) &&
		       unit_number(in.text) >= 0);
	/* These become file names. */
	if (application_name_valid(in.text) || model_name_valid(in.text) ||
	    controller_name_valid(in.text) || action_name_valid(in.text) ||
	    endpoint_name_valid(in.text))
		assert(!strchr(in.text, '/') && !str_eq(in.text, ".."));
	if (tag_parse_any(a, in.text, &kind, &name, &e))
		assert(tag_parse(a, tag_format(a, kind, name), kind, &again, &e) &&
		       str_eq(name, again));
}

static void fuzz_versions(struct fuzz_input in)
{
	struct version version, again;
	struct err e;

	if (version_parse(in.text, &version, &e))
		assert(version_parse(version_format(in.arena, version), &again, &e) &&
		       version_compare(version, again) == 0);
}

static void fuzz_constraints(struct fuzz_input in)
{
	struct arena *a = in.arena;
	struct err e;
	const json_t *sent = json_parse(a, in.bytes, in.length, &e);
	const json_t *parsed =
		sent ? constraints_check(a, sent, &e) : constraints_parse(a, in.text, &e);

	if (parsed)
		assert(json_equal(parsed, constraints_parse(a, constraints_format(a, parsed), &e)));
}

static void fuzz_placement(struct fuzz_input in)
{
	struct arena *a = in.arena;
	struct placement placement, again;
	struct err e;
	const json_t *sent = json_parse(a, in.bytes, in.length, &e);

	if (json_is_object(sent) ? placement_from_json(a, sent, &placement, &e)
				 : placement_parse(a, in.text, &placement, &e))
		assert(placement_from_json(a,
					   json_keep(a, placement_to_json(&placement, SOME_UUID)),
					   &again, &e) &&
		       again.kind == placement.kind && str_eq(again.machine, placement.machine));
}

static void fuzz_charm(struct fuzz_input in)
{
	struct arena *a = in.arena;
	struct yaml_input input = { "fuzz.yaml", in.bytes, in.length, .last_key_wins = true };
	struct err e;
	const struct yaml_node *root = yaml_read(a, input, &e);

	if (!root)
		return;
	charm_read_metadata(a, root, &e);
	charm_read_actions(a, root, "fuzz", &e);
	charm_read_manifest(a, root, &e);
	charm_read_lxd_profile(a, root, &e);
	config_read_options(a, root, &e);
}

/* A schema on the first line, and parameters on the second. */
static void fuzz_action_schema(struct fuzz_input in)
{
	struct arena *a = in.arena;
	const char *first, *second;
	struct err e = { 0 };

	if (!str_cut(a, in.text, '\n', &first, &second))
		return;

	const json_t *schema = json_parse(a, first, strlen(first), &e);
	const json_t *given = json_parse(a, second, strlen(second), &e);
	if (!json_is_object(schema) || !json_is_object(given))
		return;

	const json_t *prepared =
		action_params_prepare(a, schema, given, &(int64_t){ ACTION_CHECK_STEPS }, &e);
	assert(prepared || *e.msg);
	JSON_EACH_KEY (key, value, given)
		assert(!prepared || json_object_get(prepared, key));
}

static void fuzz_bundle(struct fuzz_input in)
{
	struct bundle bundle;
	struct err e = { 0 };

	assert(bundle_parse(in.arena, in.text, &bundle, &e) || *e.msg);
}

static void fuzz_registration(struct fuzz_input in)
{
	struct arena *a = in.arena;
	struct registration r, again;
	struct err e;

	if (registration_parse(a, in.text, &r, &e) ||
	    registration_parse(a, base64_encode(a, in.bytes, in.length), &r, &e))
		assert(registration_parse(a, registration_format(a, &r), &again, &e) &&
		       str_eq(r.user, again.user));
}

/* The seeds are signed with a key of zeros, so a changed one gets as far as its last check. */
static void fuzz_macaroon(struct fuzz_input in)
{
	struct arena *a = in.arena;
	json_t *slices = json_keep(a, json_array());
	struct strings conditions;

	macaroons_add_cookies(a, slices, in.text);
	macaroons_add_encoded(a, slices, base64url_encode(a, in.bytes, in.length));
	JSON_EACH (slice, slices) {
		assert(!macaroon_verify(a, slice, (struct macaroon_key){ { 1 } }, &conditions));
		if (macaroon_verify(a, slice, (struct macaroon_key){ 0 }, &conditions))
			assert(str_eq(strings_join(a, conditions, ","), "first,second"));
	}
}

/* With no controller, the one name that is known is the host's. */
static void fuzz_dns(struct fuzz_input in)
{
	SCOPED(buf_free) struct buf reply = { 0 };

	if (!names_answer("/nonexistent", (const uint8_t *)in.bytes, in.length, &reply))
		return;
	assert(memcmp(reply.data, in.bytes, sizeof(uint16_t)) == 0);
	assert(!names_answer("/nonexistent", (const uint8_t *)reply.data, reply.len, &reply));
}

const struct fuzz_target fuzz_targets[] = {
	{ "action-schema", fuzz_action_schema },
	{ "backup-archive", fuzz_backup_archive },
	{ "bundle", fuzz_bundle },
	{ "charm", fuzz_charm },
	{ "charm-archive", fuzz_charm_archive },
	{ "constraints", fuzz_constraints },
	{ "dns", fuzz_dns },
	{ "hook-tool", fuzz_hook_tool },
	{ "http", fuzz_http },
	{ "macaroon", fuzz_macaroon },
	{ "names", fuzz_names },
	{ "placement", fuzz_placement },
	{ "protocol", fuzz_protocol },
	{ "query", fuzz_query },
	{ "registration", fuzz_registration },
	{ "rpc", fuzz_rpc },
	{ "versions", fuzz_versions },
	{ "websocket", fuzz_websocket },
	{ 0 },
};

void fuzz_run(const struct fuzz_target *target, const void *bytes, size_t length)
{
	SCOPED(arena_free) struct arena a = { 0 };

	target->run((struct fuzz_input){ &a, bytes, length, arena_strndup(&a, bytes, length) });
}
