#include "api/rpc/promises.h"

#include "api/view/task.h"
#include "base/digest.h"
#include "model/core/task.h"
#include "model/secret/secret.h"

/* What a call reads before it only makes promises, and the longest value that it keeps. */
#define READ_AT_ONCE MIB
#define KEPT_MAX (64 * KIB)

/* A list repeats them for every task. */
#define LISTED_PARAMETERS_MAX (16 * KIB)

static const char *listed_parameters(struct txn *tx, struct promise promise)
{
	const char *text = sql_text(tx, "SELECT parameters FROM task WHERE id = ?", promise.id);

	return text && strlen(text) > LISTED_PARAMETERS_MAX ? "{}" : text;
}

static const char *log_text(struct txn *tx, struct promise promise)
{
	json_t *log = json_keep(tx->arena, json_array());

	ROWS_EACH (line, task_log_after(tx, promise.id, 0))
		json_push(log, view_task_message(tx->arena, line));
	return json_array_size(log) ? json_text(tx->arena, log) : NULL;
}

static json_t *content_of(struct txn *tx, struct promise promise, struct err *e)
{
	const struct row *secret = secret_get(tx, promise.id);

	if (secret)
		return secret_content(tx, promise.key, secret, promise.other_id, e);
	return err_null(e, ERR_NOT_FOUND, "the secret has been removed");
}

static const char *secret_text(struct txn *tx, struct promise promise)
{
	struct err e;
	json_t *content = content_of(tx, promise, &e);
	json_t *value = content ? json_pack("{s:O}", "data", content)
				: json_pack("{s:o}", "error", error_to_json(&e));

	return json_text(tx->arena, json_keep(tx->arena, value));
}

static const char *checksum_text(struct txn *tx, struct promise promise)
{
	struct err shown_with_the_value;
	const json_t *content = content_of(tx, promise, &shown_with_the_value);
	const char *text = content ? json_canonical(tx->arena, content) : NULL;

	return arena_printf(tx->arena, "\"%s\"",
			    text ? sha256_hex(tx->arena, text, strlen(text)) : "");
}

/* Each gives JSON text, or NULL if the value has gone. */
static const struct {
	const char *by_id, *by_both;
	const char *(*find)(struct txn *tx, struct promise promise);
} sources[] = {
	[PROMISED_PARAMETERS] = { "SELECT parameters FROM task WHERE id = ?" },
	[PROMISED_LISTED_PARAMETERS] = { .find = listed_parameters },
	[PROMISED_RESULTS] = { "SELECT results FROM task WHERE id = ?" },
	[PROMISED_LOG] = { .find = log_text },
	[PROMISED_CONFIG] = { "SELECT config FROM edition WHERE id = ?" },
	[PROMISED_ANNOTATIONS] = { "SELECT data FROM annotation WHERE id = ?" },
	[PROMISED_UNIT_DATA] = { .by_both =
					 "SELECT data FROM relation_unit WHERE relation_id = ? AND unit_id = ?" },
	[PROMISED_APPLICATION_DATA] = { .by_both =
						"SELECT data FROM relation_end WHERE relation_id = ? AND application_id = ?" },
	[PROMISED_SECRET] = { .find = secret_text },
	[PROMISED_CHECKSUM] = { .find = checksum_text },
};

static const char *find(struct txn *tx, struct promise promise)
{
	const typeof(sources[0]) *source = &sources[promise.what];
	const char *text = source->find ? source->find(tx, promise)
			   : source->by_id
				   ? sql_text(tx, source->by_id, promise.id)
				   : sql_text(tx, source->by_both, promise.id, promise.other_id);

	return text || !promise.optional ? text : "{}";
}

json_t *promise_make(struct txn *tx, struct promise promise)
{
	bool has_time = tx->bytes_read < READ_AT_ONCE;
	const char *text = has_time ? find(tx, promise) : NULL;
	struct err unused;

	if (text && strlen(text) <= KEPT_MAX)
		return json_incref(json_parse(tx->arena, text, strlen(text), &unused));
	return json_promise(arena_printf(tx->arena, "%d %lld %lld %d", promise.what,
					 (long long)promise.id, (long long)promise.other_id,
					 promise.optional));
}

bool promise_keep(struct txn *tx, const struct encryption_key *key, const char *name,
		  struct buf *out, struct err *e)
{
	char *rest = NULL;
	struct promise promise = { (enum promised)strtol(name, &rest, 10), .key = key };

	promise.id = strtoll(rest, &rest, 10);
	promise.other_id = strtoll(rest, &rest, 10);
	promise.optional = strtol(rest, NULL, 10);

	const char *text = find(tx, promise);
	if (!txn_ok(tx, e))
		return false;
	if (!text)
		return err_set(
			e, ERR_TRY_AGAIN,
			"a part of the reply was removed while it was being sent; ask again");
	buf_puts(out, text);
	return true;
}
