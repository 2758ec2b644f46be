#include "model/charm.h"

#include "base/digest.h"
#include "model/entity.h"
#include "spec/names.h"
#include "spec/os_base.h"

#define STAGED_PREFIX "local:sha256:"
#define STAGED_REVISION (-1)

static const char *revision_sequence(struct arena *a, const char *name)
{
	return arena_printf(a, "charm:%s", name);
}

/* The charm's name, or NULL. */
static const char *check_upload(const struct charm_upload *upload, struct err *e)
{
	const char *name = json_get_or(json_object_get(upload->document, "meta"), "name", "");

	if (application_name_valid(name) && sha256_hex_valid(upload->sha256))
		return name;
	err_set(e, ERR_NOT_VALID, "the name or hash of charm \"%s\" is not valid", name);
	return NULL;
}

static int64_t insert(struct txn *tx, int64_t model_id, const struct charm_upload *upload,
		      const char *url, const char *name, int64_t revision, const char *hub_id)
{
	return sql_insert(
		tx,
		"INSERT INTO charm (model_id, url, name, revision, version, sha256, size, created,"
		"  hub_id, document, lxd_profile) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
		model_id, url, name, revision, json_get_text(upload->document, "version"),
		upload->sha256, upload->size, tx->now, hub_id, upload->document,
		json_object_get(upload->document, "lxd-profile"));
}

const char *charm_add(struct txn *tx, int64_t model_id, const struct charm_upload *upload,
		      struct err *e)
{
	const char *name = check_upload(upload, e);
	/* python-libjuju sends "None", or a release's number, for a charm with no series. */
	bool has_series = base_from_series(str_or(upload->series, "")) != NULL;

	if (!name)
		return NULL;

	const struct row *latest =
		sql_row(tx,
			"SELECT id, url, revision, sha256, used FROM charm WHERE model_id = ?"
			" AND name = ? AND revision >= 0 AND hub_id IS NULL ORDER BY revision DESC",
			model_id, name);
	/* A client that does not stage can at least repeat a refused deploy for nothing. */
	if (row_is(latest, "sha256", upload->sha256) && !row_int(latest, "used"))
		return row_text(charm_keep(tx, latest), "url");

	int64_t revision = max_i64(json_get_int(upload->document, "revision"),
				   latest ? row_int(latest, "revision") + 1 : 0);
	revision =
		max_i64(revision, sequence_peek(tx, model_id, revision_sequence(tx->arena, name)));
	const char *url =
		arena_printf(tx->arena, "local:%s%s%s-%lld", has_series ? upload->series : "",
			     has_series ? "/" : "", name, (long long)revision);
	insert(tx, model_id, upload, url, name, revision, NULL);
	return url;
}

const char *charm_stage(struct txn *tx, int64_t model_id, const struct charm_upload *upload,
			struct err *e)
{
	const char *name = check_upload(upload, e);
	if (!name)
		return NULL;

	const char *url = arena_printf(tx->arena, STAGED_PREFIX "%s", upload->sha256);
	const struct row *earlier =
		sql_row(tx, "SELECT id FROM charm WHERE model_id = ? AND url = ?", model_id, url);
	if (earlier)
		charm_keep(tx, earlier);
	else
		insert(tx, model_id, upload, url, name, STAGED_REVISION, NULL);
	return url;
}

bool charm_is_staged(const struct row *charm)
{
	return row_int(charm, "revision") == STAGED_REVISION;
}

static const struct row *add_again(struct txn *tx, int64_t model_id, const struct row *charm,
				   const json_t *document, struct err *e)
{
	struct charm_upload upload = { document, row_text(charm, "sha256"),
				       row_int(charm, "size") };
	const char *url = charm_add(tx, model_id, &upload, e);

	return url ? charm_find(tx, model_id, url, e) : NULL;
}

const struct row *charm_copy(struct txn *tx, int64_t model_id, const struct row *charm,
			     struct err *e)
{
	json_t *document = row_json(tx->arena, charm, "document");

	json_put_int(document, "revision", row_int(charm, "revision"));
	return add_again(tx, model_id, charm, document, e);
}

const struct row *charm_take_content(struct txn *tx, int64_t model_id, const char *sha256,
				     struct err *e)
{
	/* Any copy will do: another command may have taken the staged one. */
	const struct row *upload =
		sql_row(tx,
			"SELECT * FROM charm WHERE sha256 = ? AND +model_id = ? AND hub_id IS NULL"
			" ORDER BY revision",
			sha256, model_id);
	if (!upload) {
		err_set(e, ERR_NOT_FOUND,
			"the charm has not been uploaded, or has been pruned since");
		return NULL;
	}

	const struct row *charm =
		add_again(tx, model_id, upload, row_json(tx->arena, upload, "document"), e);
	if (charm_is_staged(upload))
		charm_forget(tx, row_id(upload));
	return charm;
}

const struct row *charm_take(struct txn *tx, int64_t model_id, const char *url, struct err *e)
{
	const char *sha256 = str_after(url, STAGED_PREFIX);

	return sha256 ? charm_take_content(tx, model_id, sha256, e)
		      : charm_find(tx, model_id, url, e);
}

const struct row *charm_with_content(struct txn *tx, int64_t model_id, const char *sha256)
{
	return sql_row(tx,
		       "SELECT * FROM charm WHERE sha256 = ? AND +model_id = ? AND hub_id IS NULL"
		       " AND revision >= 0 AND (NOT used OR EXISTS (SELECT 1 FROM revision"
		       "  JOIN application ON application.id = application_id"
		       "  WHERE charm_id = charm.id AND life = 'alive')) ORDER BY revision DESC",
		       sha256, model_id);
}

const struct row *charm_add_from_hub(struct txn *tx, int64_t model_id,
				     const struct charm_upload *upload, struct charm_url url,
				     const char *hub_id)
{
	return charm_get(tx, insert(tx, model_id, upload, charm_url_format(tx->arena, url),
				    url.name, url.revision, str_or(hub_id, url.name)));
}

const struct row *charm_keep(struct txn *tx, const struct row *charm)
{
	sql_exec(tx, "UPDATE charm SET unused_since = ? WHERE id = ? AND unused_since IS NOT NULL",
		 tx->uptime, row_id(charm));
	return charm;
}

void charm_forget(struct txn *tx, int64_t id)
{
	const struct row *charm = charm_get(tx, id);

	if (row_int(charm, "used") && !row_text(charm, "hub_id"))
		sequence_skip(tx, row_int(charm, "model_id"),
			      revision_sequence(tx->arena, row_text(charm, "name")),
			      row_int(charm, "revision"));
	sql_exec(tx, "DELETE FROM charm WHERE id = ?", id);
}

const struct row *charm_get(struct txn *tx, int64_t id)
{
	return sql_row(tx, "SELECT * FROM charm WHERE id = ?", id);
}

const struct row *charm_find(struct txn *tx, int64_t model_id, const char *url, struct err *e)
{
	const struct row *charm =
		sql_row(tx, "SELECT * FROM charm WHERE model_id = ? AND url = ?", model_id, url);
	if (!charm)
		err_set(e, ERR_NOT_FOUND, "charm \"%s\" not found", url);
	return charm;
}

json_t *charm_options(struct arena *a, const struct row *charm)
{
	json_t *options = json_object_get(row_json(a, charm, "document"), "config");
	return options ? options : json_keep(a, json_object());
}
