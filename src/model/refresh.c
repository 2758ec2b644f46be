#include "model/refresh.h"

#include "model/charm.h"
#include "model/resource.h"
#include "model/storage.h"
#include "spec/charm_config.h"

void revision_use_charm(struct txn *tx, struct revision *draft, const struct row *charm)
{
	json_t *options = charm_options(tx->arena, charm);
	json_t *kept = json_keep(tx->arena, json_object());
	struct err unfit;

	JSON_EACH_KEY (name, value, draft->config)
		json_object_set(kept, name, config_coerce(tx->arena, options, name, value, &unfit));
	draft->charm_id = row_id(charm);
	draft->config = kept;
	if (!row_text(charm, "hub_id"))
		draft->channel = NULL;
	revision_drop_undeclared(tx, draft);
}

bool revision_recall(struct txn *tx, const struct row *application, int64_t number,
		     struct revision *draft, struct err *e)
{
	const struct row *current = revision_get(tx, row_int(application, "revision_id"));
	const struct row *earlier = sql_row(
		tx,
		"SELECT id AS revision_id FROM revision WHERE application_id = ?1"
		" AND iif(?2, number = ?2, number < ?3 AND NOT undone) ORDER BY number DESC",
		row_id(application), number, row_int(current, "number"));

	if (earlier)
		*draft = revision_draft(tx, earlier, draft->author);
	else if (number)
		err_set(e, ERR_NOT_FOUND, "change %lld of \"%s\" not found; see geas history",
			(long long)number, row_text(application, "name"));
	else
		err_set(e, ERR_NOT_FOUND, "\"%s\" has no earlier change",
			row_text(application, "name"));
	return earlier != NULL;
}

bool application_change(struct txn *tx, const struct row *application, const struct revision *draft,
			const struct change_options *options, struct err *e)
{
	bool new_charm = draft->charm_id != row_int(application, "charm_id");
	const struct row *charm = new_charm ? charm_get(tx, draft->charm_id) : NULL;
	int64_t id = 0;

	if (charm && !charm_check_fit(tx, application, charm, &options->fit, e))
		return e->code != ERR_WAIT && e->code != ERR_NOT_SUPPORTED &&
		       err_wrap(
			       e,
			       "updating charm config: cannot upgrade application \"%s\" to charm \"%s\"",
			       row_text(application, "name"), row_text(charm, "url"));
	if (!revision_store(tx, application, draft, &id, e))
		return false;
	if (id == row_int(application, "revision_id") && !options->force_units)
		return true;
	if (!rollout_check_none(tx, application, e) ||
	    (charm && !storage_follow_charm(tx, application, charm, NULL, e)))
		return false;
	if (charm)
		application_add_endpoints(tx, application, charm);

	if (id != row_int(application, "revision_id") && rollout_is_asked_for(options->pace))
		return rollout_start(tx, application, id, options->pace, e);
	revision_move_all(tx, row_id(application), id);
	if (charm || options->force_units)
		sql_exec(tx,
			 "UPDATE unit SET force_charm = ?1 WHERE application_id = ?2"
			 " AND force_charm IS NOT ?1",
			 options->force_units ? "swap" : NULL, row_id(application));
	if (charm)
		application_drop_other_endpoints(tx, application, charm);
	return true;
}
