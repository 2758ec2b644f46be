#include "model/network/space_changes.h"

#include "model/app/application.h"
#include "model/core/model.h"
#include "model/core/model_config.h"
#include "model/machine/machine.h"
#include "model/network/address.h"
#include "model/network/binding.h"
#include "model/network/discovery.h"
#include "model/network/machine_spaces.h"
#include "model/network/subnet.h"
#include "spec/cidr.h"
#include "spec/settings/model_keys.h"

/* Where a cloud makes subnets, a space that is given none gets a /24 from here. */
#define PICKED_PREFIX "10.176"

static bool check_changeable(struct txn *tx, const struct row *model, struct err *e)
{
	if (model_cloud_type(model)->has_own_spaces)
		return err_set(
			e, ERR_NOT_SUPPORTED,
			"modifying provider-sourced spaces not supported; change them on cloud"
			" \"%s\", and run reload-spaces",
			row_text(model, "cloud"));
	return model_check_alive(model, e) && discovery_await(tx, row_id(model), e);
}

static bool check_new_name(struct txn *tx, const struct row *model, const char *name, struct err *e)
{
	if (!space_name_valid(name))
		return err_set(e, ERR_NOT_VALID, "\"%s\" is not a valid space name", name);
	if (strlen(name) > SPACE_NAME_MAX)
		return err_set(e, ERR_LIMIT, "a space's name has at most %d characters",
			       SPACE_NAME_MAX);
	return !space_lookup(tx, row_id(model), name) ||
	       err_set(e, ERR_ALREADY_EXISTS, "space \"%s\" already exists", name);
}

/* The subnet of its machines' eth0, which is not on record until one of them reports it. */
static bool own_subnet(struct txn *tx, const struct row *model, struct cidr *range)
{
	return cidr_parse(str_or(model_setting(tx, row_id(model), SYSTEM_SUBNET_KEY), ""), range);
}

static const struct row *make_subnet(struct txn *tx, const struct row *model, struct cidr range,
				     struct err *e)
{
	const char *cidr = cidr_format(tx->arena, range);
	struct cidr own;

	if (own_subnet(tx, model, &own) && cidrs_overlap(own, range) && own.bits != range.bits)
		return err_null(e, ERR_NOT_VALID,
				"subnet \"%s\" overlaps with the model's " SYSTEM_SUBNET_KEY, cidr);
	ROWS_EACH (subnet, subnets_of_model(tx, row_id(model))) {
		struct cidr known;

		if (cidr_parse(row_text(subnet, "cidr"), &known) && cidrs_overlap(known, range))
			return err_null(e, ERR_NOT_VALID, "subnet \"%s\" overlaps with \"%s\"",
					cidr, row_text(subnet, "cidr"));
	}
	if (!model_cloud_type(model)->check_new_subnet(cidr, e))
		return NULL;
	if (!subnet_record(tx, row_id(model), &(struct subnet){ cidr }))
		return err_null(e, ERR_NOT_VALID, "subnet \"%s\" is loopback or link-local", cidr);
	return subnet_lookup(tx, row_id(model), range);
}

static const struct row *find_or_make_subnet(struct txn *tx, const struct row *model,
					     const char *cidr, struct err *e)
{
	struct cidr range;

	if (!cidr_parse(cidr, &range))
		return err_null(e, ERR_REFUSED, "\"%s\" is not a valid CIDR", cidr);

	const struct row *subnet = subnet_lookup(tx, row_id(model), range);
	if (subnet)
		return subnet;
	if (model_cloud_type(model)->check_new_subnet)
		return make_subnet(tx, model, range, e);
	if (!subnets_await_hosts(tx, model, e))
		return NULL;
	return err_null(e, ERR_NOT_FOUND, "subnet \"%s\" not found%s", cidr,
			model_cloud_type(model)->lists_subnets ? "; if it is new, run reload-spaces"
							       : "");
}

static bool is_unused(struct rows subnets, const char *cidr)
{
	struct cidr wanted, known;

	ROWS_EACH (subnet, subnets)
		if (cidr_parse(cidr, &wanted) && cidr_parse(row_text(subnet, "cidr"), &known) &&
		    cidrs_overlap(known, wanted))
			return false;
	return true;
}

/* It avoids every model's, since two that had the same would share a network. */
static const char *pick_subnet(struct txn *tx, struct err *e)
{
	struct rows known =
		sql_rows(tx, "SELECT cidr FROM subnet"
			     " UNION SELECT config ->> '" SYSTEM_SUBNET_KEY "' FROM model"
			     " WHERE config ->> '" SYSTEM_SUBNET_KEY "' != ''");

	tx->other_model_id = sql_int(
		tx,
		"SELECT model.id FROM model JOIN subnet ON model_id = model.id WHERE life != 'alive' AND cidr LIKE '" PICKED_PREFIX
		".%'");
	if (tx->other_model_id)
		return err_null(
			e, ERR_WAIT,
			"waiting for a model that is being destroyed to give up its subnets");

	for (int n = 0; n <= UINT8_MAX; n++) {
		const char *cidr = arena_printf(tx->arena, PICKED_PREFIX ".%d.0/24", n);

		if (is_unused(known, cidr))
			return cidr;
	}
	return err_null(e, ERR_LIMIT, "no subnet of " PICKED_PREFIX ".0.0/16 is free; give a CIDR");
}

bool space_add(struct txn *tx, const struct row *model, const char *name, struct strings cidrs,
	       struct err *e)
{
	struct rows subnets = { 0 };

	if (!check_changeable(tx, model, e))
		return false;
	if (cidrs.count == 0 && model_cloud_type(model)->check_new_subnet) {
		const char *picked = pick_subnet(tx, e);

		if (!picked)
			return false;
		strings_add(tx->arena, &cidrs, picked);
	}
	STRINGS_EACH (cidr, cidrs) {
		const struct row *subnet = find_or_make_subnet(tx, model, cidr, e);

		if (!subnet)
			return false;
		ARENA_PUSH(tx->arena, subnets.items, subnets.count, subnet);
	}
	if (!check_new_name(tx, model, name, e))
		return err_wrap(e, "adding space \"%s\"", name);
	if (sql_int(tx, "SELECT count(*) FROM space WHERE model_id = ?", row_id(model)) >=
	    SPACES_MAX)
		return err_set(e, ERR_LIMIT, "a model has at most %d spaces", SPACES_MAX);
	space_insert(tx, row_id(model), name, NULL);
	addresses_link_subnets(tx, row_id(model));
	return space_take_subnets(tx, model, name, subnets, false, e);
}

bool space_rename(struct txn *tx, const struct row *model, const char *from, const char *to,
		  struct err *e)
{
	if (!check_changeable(tx, model, e))
		return false;
	if (str_eq(from, DEFAULT_SPACE))
		return err_set(e, ERR_REFUSED, "the \"%s\" space cannot be renamed", from);

	const struct row *space =
		check_new_name(tx, model, to, e) ? space_find(tx, row_id(model), from, e) : NULL;
	if (!space)
		return false;
	space_users_rename(tx, space, to);
	sql_exec(tx, "UPDATE space SET name = ? WHERE id = ?", to, row_id(space));
	return true;
}

const struct row *space_find_removable(struct txn *tx, const struct row *model, const char *name,
				       struct err *e)
{
	if (!check_changeable(tx, model, e))
		return NULL;
	if (str_eq(name, DEFAULT_SPACE))
		return err_null(e, ERR_REFUSED, "the %s space cannot be removed", name);
	return space_find(tx, row_id(model), name, e);
}

/*
 * Its subnets decide the NICs of those that were asked to be in it, so even force must wait. Any
 * container's follow from all of its host's spaces.
 */
static bool await_machines(struct txn *tx, int64_t space_id, struct err *e)
{
	SQL_EACH (machine, tx,
		  "SELECT * FROM machine WHERE life = 'alive' AND id IN ("
		  "  SELECT machine_id FROM machine_space WHERE space_id = ?"
		  "  UNION SELECT id FROM container JOIN machine USING (id)"
		  "  WHERE model_id = ? AND nics IS NULL)",
		  space_id, row_int(space_get(tx, space_id), "model_id"))
		if (!machine_await_addresses(tx, machine, e))
			return false;
	return true;
}

bool space_remove(struct txn *tx, const struct row *space, struct err *e)
{
	const struct row *alpha = space_alpha(tx, row_int(space, "model_id"));

	if (!await_machines(tx, row_id(space), e))
		return false;
	space_users_rename(tx, space, NULL);
	SQL_EACH (subnet, tx, "SELECT id FROM subnet WHERE space_id = ?", row_id(space))
		subnet_set_space(tx, row_id(subnet), alpha);
	sql_exec(tx, "DELETE FROM space WHERE id = ?", row_id(space));
	return true;
}

/* Moving subnets */

struct move {
	struct txn *tx;
	const struct row *to;
	json_t *subnet_ids;
	struct strings sources; /* the spaces that they have left */
};

/* Its alive units on machines that have an address in a subnet that has moved, but none there. */
static const char *units_cut_off(const struct move *move, const struct row *application,
				 const char *space)
{
	struct txn *tx = move->tx;
	struct strings names = { 0 };

	/* A unit may have been outside its space before, which is not this move's doing. */
	if (!strings_contain(move->sources, space))
		return NULL;
	SQL_EACH (unit, tx,
		  "SELECT name, machine_id FROM unit WHERE application_id = ? AND life = 'alive'"
		  " AND EXISTS (SELECT 1 FROM address WHERE address.machine_id = unit.machine_id"
		  "  AND subnet_id IN (SELECT value FROM json_each(?))) ORDER BY id",
		  row_id(application), move->subnet_ids)
		if (!strings_contain(
			    machine_spaces(tx, machine_get(tx, row_int(unit, "machine_id"))),
			    space))
			strings_add(tx->arena, &names, row_text(unit, "name"));
	return names.count ? strings_join(tx->arena, names, ", ") : NULL;
}

static bool check_constraints(const struct move *move, const struct row *application, struct err *e)
{
	struct arena *a = move->tx->arena;
	const char *to = row_text(move->to, "name");
	struct strings spaces = constraints_spaces(a, row_json(a, application, "constraints"));

	strings_sort(spaces);
	STRINGS_EACH (space, spaces) {
		const char *units = *space == '^' ? NULL : units_cut_off(move, application, space);

		if (units || str_eq(str_after(space, "^"), to))
			return err_set(
				e, ERR_REFUSED,
				"moving subnet(s) to space \"%s\" violates space constraints for"
				" application \"%s\": %s%s%s",
				to, row_text(application, "name"), strings_join(a, spaces, ", "),
				units ? "\n\tunits not connected to the space: " : "",
				str_or(units, ""));
	}
	return true;
}

static bool check_bindings(const struct move *move, const struct row *application, struct err *e)
{
	ROWS_EACH (binding, bindings_that_demand(move->tx, row_id(application))) {
		const char *units = units_cut_off(move, application, row_text(binding, "space"));

		if (units)
			return err_set(
				e, ERR_REFUSED,
				"moving subnet(s) to space \"%s\" violates endpoint binding %s:%s"
				" for application \"%s\"\n\tunits not connected to the space: %s",
				row_text(move->to, "name"), row_text(binding, "endpoint"),
				row_text(binding, "space"), row_text(application, "name"), units);
	}
	return true;
}

bool space_take_subnets(struct txn *tx, const struct row *model, const char *name,
			struct rows subnets, bool force, struct err *e)
{
	struct move move = { tx, .subnet_ids = json_keep(tx->arena, json_array()) };

	move.to = check_changeable(tx, model, e) ? space_find(tx, row_id(model), name, e) : NULL;
	if (!move.to)
		return false;
	ROWS_EACH (subnet, subnets) {
		if (row_int(subnet, "space_id") == row_id(move.to))
			continue;
		if (!await_machines(tx, row_int(subnet, "space_id"), e) ||
		    !await_machines(tx, row_id(move.to), e))
			return false;
		json_push(move.subnet_ids, json_integer(row_id(subnet)));
		strings_add(tx->arena, &move.sources, row_text(subnet, "space"));
		subnet_set_space(tx, row_id(subnet), move.to);
	}
	machine_spaces_forget_lost(tx, move.subnet_ids);
	if (force)
		return true;
	SQL_EACH (application, tx,
		  "SELECT id, name, constraints FROM application WHERE id IN"
		  " (SELECT application_id FROM address JOIN unit USING (machine_id)"
		  "  WHERE subnet_id IN (SELECT value FROM json_each(?)) AND life = 'alive')"
		  " ORDER BY name",
		  move.subnet_ids)
		if (!check_constraints(&move, application, e) ||
		    !check_bindings(&move, application, e))
			return false;
	return true;
}
