#include "model/app/application_base.h"

#include "model/app/application.h"
#include "model/app/charm.h"
#include "model/app/charm_fit.h"
#include "model/app/subordinate.h"
#include "model/controller/agent_binary.h"
#include "model/core/model.h"
#include "model/core/model_config.h"
#include "model/machine/machine.h"
#include "spec/os_base.h"

const char *placements_base(struct txn *tx, const struct row *model, const json_t *placements)
{
	JSON_EACH (sent, placements) {
		struct placement placement;
		struct err refused_later;

		if (placement_from_json(tx->arena, sent, &placement, &refused_later) &&
		    placement.kind == PLACE_ON_MACHINE)
			return row_text(machine_lookup(tx, row_id(model), placement.machine),
					"base");
	}
	return NULL;
}

const char *placements_architecture(struct txn *tx, const struct row *model,
				    const json_t *placements)
{
	JSON_EACH (sent, placements) {
		struct placement placement;
		struct err refused_later;
		const struct row *host =
			placement_from_json(tx->arena, sent, &placement, &refused_later)
				? machine_lookup(tx, row_id(model), placement.machine)
				: NULL;

		if (host)
			return machine_architecture(tx, host);
	}
	return NULL;
}

const char *application_default_base(struct txn *tx, const struct row *model,
				     const struct row *charm, const json_t *placements)
{
	const char *placed = placements_base(tx, model, placements);
	const char *configured = model_setting(tx, row_id(model), "default-base");

	if (placed && charm_lists_base(tx->arena, charm, placed))
		return placed;
	if (!str_empty(configured) || model_shares_host(model))
		return model_default_base(tx, model);
	return str_or(base_preferred(charm_supported_bases(tx->arena, charm)),
		      model_default_base(tx, model));
}

const char *model_real_base(struct txn *tx, const struct row *model, const char *base)
{
	/* With default-base, the operator has said what the host is to pass for. */
	if (!model_shares_host(model) || str_eq(base, model_default_base(tx, model)))
		return base;
	return row_text(controller_get(tx), "base");
}

const char *charm_native_base(struct arena *a, const struct row *charm, const char *base)
{
	return !str_empty(base) && charm_lists_base(a, charm, base)
		       ? base
		       : base_preferred(charm_supported_bases(a, charm));
}

static bool set_one(struct txn *tx, const struct row *application, const char *base, bool force,
		    json_t *warnings, struct err *e)
{
	const struct row *charm = charm_of(tx, application);
	struct fit_options options = { .force_base = force, .warnings = warnings };

	if (row_is(application, "base", base))
		return true;
	if (!charm_check_base(tx, charm, base, &options, e))
		return !row_int(application, "subordinate") &&
		       err_set(e, e->code,
			       "base \"%s\" not supported by charm \"%s\", supported bases are: %s",
			       base, row_text(charm, "name"),
			       strings_join(tx->arena, charm_supported_bases(tx->arena, charm),
					    ", "));
	sql_exec(tx, "UPDATE application SET base = ? WHERE id = ?", base, row_id(application));
	return true;
}

bool application_set_base(struct txn *tx, const struct row *application, const char *base,
			  bool force, json_t *warnings, struct err *e)
{
	if (row_int(application, "subordinate"))
		return err_set(e, ERR_NOT_SUPPORTED,
			       "\"%s\" is a subordinate application, update-series not supported",
			       row_text(application, "name"));
	if (!set_one(tx, application, base, force, warnings, e))
		return false;
	ROWS_EACH (attached, applications_attached_to(tx, row_id(application)))
		if (!set_one(tx, application_get(tx, row_id(attached)), base, force, warnings, e))
			return err_set(
				e, e->code,
				"updating application base: %s; that is the subordinate \"%s\"",
				e->msg, row_text(application_get(tx, row_id(attached)), "name"));
	return true;
}
