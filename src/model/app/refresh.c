#include "model/app/refresh.h"

#include "model/app/charm.h"
#include "model/app/resource.h"
#include "model/network/binding.h"
#include "model/storage/directive.h"
#include "spec/charm/config.h"

void edition_use_charm(struct txn *tx, struct edition *draft, const struct row *charm)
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
	edition_drop_undeclared(tx, draft);
	edition_drop_lost_bindings(tx, draft);
}

bool edition_recall(struct txn *tx, const struct row *application, int64_t number,
		    struct edition *draft, struct err *e)
{
	const struct row *current = edition_get(tx, row_int(application, "edition_id"));
	const struct row *earlier = sql_row(
		tx,
		"SELECT id AS edition_id FROM edition WHERE application_id = ?1"
		" AND iif(?2, number = ?2, number < ?3 AND NOT undone) ORDER BY number DESC",
		row_id(application), number, row_int(current, "number"));

	if (earlier) {
		*draft = edition_draft(tx, earlier, draft->author);
		draft->recalled = row_int(earlier, "edition_id");
		return edition_direct_storage(tx, draft, NULL, e);
	}
	if (number)
		return err_set(e, ERR_NOT_FOUND,
			       "change %lld of \"%s\" not found; see geas history",
			       (long long)number, row_text(application, "name"));
	return err_set(e, ERR_NOT_FOUND, "\"%s\" has no earlier change",
		       row_text(application, "name"));
}

/* Every unit is asked to retry, since the report of a failure may still be on its way. */
static void force_units(struct txn *tx, int64_t application_id)
{
	sql_exec(tx, "UPDATE unit SET force_charm = 'swap' WHERE application_id = ?",
		 application_id);
	sql_exec(tx,
		 "UPDATE unit SET resolved = 'retry', resolved_serial = resolved_serial + 1"
		 " WHERE application_id = ? AND resolved IS NULL AND life != 'dead'",
		 application_id);
}

bool application_change(struct txn *tx, const struct row *application, const struct edition *draft,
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
	if (!edition_store(tx, application, draft, &id, e))
		return false;
	if (id == row_int(application, "edition_id") && !options->force_units)
		return true;

	struct edition_move move = {
		.application = application,
		.from = edition_get(tx, row_int(application, "edition_id")),
		.to = edition_get(tx, id),
		.back_to = draft->recalled,
	};
	if (!rollout_check_none(tx, application, e) ||
	    (!options->fit.force && !bindings_check_machines(tx, &move, e)))
		return false;
	if (id != row_id(move.from) && rollout_is_asked_for(options->pace))
		return rollout_start(tx, &move, options->pace, e);
	if (!edition_parts_add(tx, &move, e))
		return false;

	edition_move_all(tx, row_id(application), id);
	if (options->force_units)
		force_units(tx, row_id(application));
	else if (charm)
		sql_exec(
			tx,
			"UPDATE unit SET force_charm = NULL WHERE application_id = ? AND force_charm IS NOT NULL",
			row_id(application));
	edition_parts_drop(tx, &move);
	return true;
}
