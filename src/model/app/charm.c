#include "model/app/charm.h"

#include "base/digest.h"
#include "model/core/entity.h"
#include "spec/names.h"
#include "spec/os_base.h"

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
	return err_null(e, ERR_NOT_VALID, "the name or hash of charm \"%s\" is not valid", name);
}

static int64_t insert(struct txn *tx, int64_t model_id, const struct charm_upload *upload,
		      const char *url, const char *name, int64_t revision, const char *hub_id)
{
	return sql_insert(
		tx,
		"INSERT INTO charm (model_id, url, name, revision, version, sha256, size, created,"
		"  hub_id, document, lxd_profile, original_id)"
		" VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
		model_id, url, name, revision, json_get_text(upload->document, "version"),
		upload->sha256, upload->size, tx->now, hub_id, upload->document,
		json_object_get(upload->document, "lxd-profile"),
		sql_optional(upload->original_id));
}

/* The URL that the content last had, whether or not it has been pruned since; or NULL. */
static const char *recall(struct txn *tx, int64_t model_id, const struct charm_upload *upload,
			  const char *name)
{
	const struct row *last = sql_row(
		tx,
		"SELECT id, url, revision, used FROM charm"
		"  WHERE sha256 = ?1 AND +model_id = ?2 AND hub_id IS NULL AND revision >= 0"
		" UNION ALL SELECT 0, url, revision, 1 FROM charm_record"
		"  WHERE sha256 = ?1 AND model_id = ?2"
		" ORDER BY used DESC, revision DESC, id DESC",
		upload->sha256, model_id);

	if (last && !row_id(last))
		sql_exec(tx, "UPDATE charm SET used = 1 WHERE id = ?",
			 insert(tx, model_id, upload, row_text(last, "url"), name,
				row_int(last, "revision"), NULL));
	return row_text(last, "url");
}

/* Not a staged one, whose row goes when a command takes it. */
const struct row *charm_find_original(struct txn *tx, int64_t model_id, const char *sha256,
				      struct err *e)
{
	const struct row *charm =
		sql_row(tx,
			"SELECT * FROM charm WHERE sha256 = ? AND +model_id = ? AND revision >= 0"
			" AND original_id IS NULL ORDER BY id DESC",
			sha256, model_id);
	return charm
		       ?: err_null(e, ERR_NOT_FOUND,
				   "the model has no whole charm with the SHA-256 %s", sha256);
}

const char *charm_add(struct txn *tx, int64_t model_id, const struct charm_upload *upload,
		      struct err *e)
{
	const char *name = check_upload(upload, e);
	/* python-libjuju sends "None", or a release's number, for a charm with no series. */
	bool has_series = base_from_series(str_or(upload->series, "")) != NULL;

	if (!name)
		return NULL;

	const char *earlier = upload->keeps_revision ? recall(tx, model_id, upload, name) : NULL;
	if (earlier)
		return earlier;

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

static struct charm_upload upload_of(struct arena *a, const struct row *charm, bool keeps_revision)
{
	return (struct charm_upload){ row_json(a, charm, "document"), row_text(charm, "sha256"),
				      row_int(charm, "size"), .keeps_revision = keeps_revision,
				      .original_id = row_int(charm, "original_id") };
}

const struct row *charm_copy(struct txn *tx, int64_t model_id, const struct row *charm,
			     struct err *e)
{
	struct charm_upload upload = upload_of(tx->arena, charm, true);

	if (upload.original_id) {
		upload.original_id =
			row_id(charm_copy(tx, model_id, charm_get(tx, upload.original_id), e));
		if (!upload.original_id)
			return NULL;
	}
	json_put_int((json_t *)upload.document, "revision", row_int(charm, "revision"));
	const char *url = charm_add(tx, model_id, &upload, e);
	return url ? charm_find(tx, model_id, url, e) : NULL;
}

static const struct row *take(struct txn *tx, int64_t model_id, const char *sha256,
			      bool keeps_revision, struct err *e)
{
	/* Any copy will do: another command may have taken the staged one. */
	const struct row *copy =
		sql_row(tx,
			"SELECT * FROM charm WHERE sha256 = ? AND +model_id = ? AND hub_id IS NULL"
			" ORDER BY revision",
			sha256, model_id);
	if (!copy)
		return err_null(e, ERR_NOT_FOUND, "its charm has not been uploaded");

	struct charm_upload upload = upload_of(tx->arena, copy, keeps_revision);
	const char *url = charm_add(tx, model_id, &upload, e);
	if (charm_is_staged(copy))
		charm_forget(tx, row_id(copy));
	return url ? charm_find(tx, model_id, url, e) : NULL;
}

const struct row *charm_take(struct txn *tx, int64_t model_id, const char *url, struct err *e)
{
	const char *sha256 = str_after(url, STAGED_PREFIX);

	return sha256 ? take(tx, model_id, sha256, false, e) : charm_find(tx, model_id, url, e);
}

const struct row *charm_take_content(struct txn *tx, int64_t model_id, const char *sha256,
				     struct err *e)
{
	return take(tx, model_id, sha256, true, e);
}

bool charm_content_is_held(struct txn *tx, int64_t model_id, const char *sha256)
{
	return sql_int(
		tx,
		"SELECT 1 FROM charm CROSS JOIN edition ON charm_id = charm.id"
		" CROSS JOIN application ON application.id = application_id"
		" WHERE sha256 = ? AND +charm.model_id = ? AND hub_id IS NULL AND life = 'alive'",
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
	int64_t model_id = row_int(charm, "model_id"), revision = row_int(charm, "revision");

	if (row_int(charm, "used") && !row_text(charm, "hub_id")) {
		sequence_skip(tx, model_id, revision_sequence(tx->arena, row_text(charm, "name")),
			      revision);
		sql_exec(
			tx,
			"INSERT INTO charm_record (model_id, sha256, url, revision) VALUES (?1, ?2, ?3, ?4)"
			" ON CONFLICT DO UPDATE SET url = ?3, revision = ?4 WHERE revision < ?4",
			model_id, row_text(charm, "sha256"), row_text(charm, "url"), revision);
	}
	sql_exec(tx, "DELETE FROM charm WHERE id = ?", id);
}

const struct row *charm_get(struct txn *tx, int64_t id)
{
	return sql_row(tx, "SELECT * FROM charm WHERE id = ?", id);
}

const struct row *charm_of(struct txn *tx, const struct row *edition_or_application)
{
	return charm_get(tx, row_int(edition_or_application, "charm_id"));
}

const struct row *charm_find(struct txn *tx, int64_t model_id, const char *url, struct err *e)
{
	const struct row *charm =
		sql_row(tx, "SELECT * FROM charm WHERE model_id = ? AND url = ?", model_id, url);
	return charm ?: err_null(e, ERR_NOT_FOUND, "charm \"%s\" not found", url);
}

json_t *charm_options(struct arena *a, const struct row *charm)
{
	json_t *options = json_object_get(charm_parsed(a, charm), "config");
	return json_keep(a, options ? json_copy(options) : json_object());
}

void charm_mark_unused(struct txn *tx, int64_t id, int64_t since)
{
	sql_exec(tx, "UPDATE charm SET unused_since = ? WHERE id = ?", sql_optional(since), id);
}
