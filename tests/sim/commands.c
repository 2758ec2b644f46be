#include "commands.h"

#include "author.h"
#include "client.h"
#include "spec/names.h"

#define FAVOUR 5

static const struct command_kind *const families[] = { topology_kinds, storage_kinds, refresh_kinds,
						       secret_kinds };

static bool add_model(struct author *u)
{
	/* The first model is on `local`. Each later one is here, where bases must match. */
	const char *name = u->model ? NEIGHBOUR_NAME : MODEL_NAME;

	say(u, "%s system", name);
	json_put_text(u->command.params, "cloud-tag", "cloud-system");
	json_put_text(u->command.params, "name", name);
	json_put_text(u->command.params, "owner-tag", ADMIN_TAG);
	return true;
}

/* It is given whenever a model is missing, and is never picked otherwise. */
static const struct command_kind new_model = { "add-model", "ModelManager.CreateModel", 0,
					       add_model };

/* A sequence with spaces begins so, since its first model is on a cloud that has none. */
static const struct command_kind leave_local = { "destroy-model", "ModelManager.DestroyModels", 0,
						 write_destroy_model };

struct choice {
	const struct command_kind *kind;
	int64_t total;
};

/* Each kind in turn takes the place of the choice so far, by its share of the weight so far. */
static void consider(struct choice *choice, struct dice *dice, const struct command_kind *family,
		     int64_t favour)
{
	for (const struct command_kind *kind = family; kind->name; kind++) {
		choice->total += favour * kind->weight;
		if (dice_below(dice, choice->total) < favour * kind->weight)
			choice->kind = kind;
	}
}

static const struct command_kind *pick_kind(struct sim *sim, struct dice *dice,
					    const struct row *model)
{
	/* Without a theme, each model favours one family by its random UUID, so that some go deep
	 * into each. */
	const struct command_kind *favourite =
		families[(size_t)row_text(model, "uuid")[0] % COUNT_OF(families)];
	struct choice choice = { 0 };

	if (sim->has_spaces && row_is(model, "cloud", "local"))
		return &leave_local;
	if (sim->has_spaces || sim->has_neighbour) {
		favourite = NULL;
		consider(&choice, dice, sim->has_spaces ? space_kinds : offer_kinds, FAVOUR);
	}
	for (size_t i = 0; i < COUNT_OF(families); i++)
		consider(&choice, dice, families[i], families[i] == favourite ? FAVOUR : 1);
	return choice.kind;
}

json_t *command_prepare(struct sim *sim, struct arena *a, const struct sim_command *command)
{
	for (size_t i = 0; i < command->upload_count; i++) {
		const struct sim_upload *upload = &command->uploads[i];
		const char *url = client_stage(sim, a, upload->charm, upload->edition);
		if (upload->names_it)
			json_put_text(upload->names_it, "charm-url", url);
	}
	if (command->names_model)
		json_put_text(command->names_model, "model-tag",
			      tag_format(a, TAG_MODEL, row_text(model_current(sim, a), "uuid")));
	if (command->names_offer)
		json_put_text(command->names_offer, "offer-uuid",
			      model_offer_uuid(sim, a,
					       json_get_text(command->names_offer, "offer-name")));
	if (command->names_subnet)
		ROWS_EACH (
			subnet,
			QUERY(sim, a,
			      "SELECT 'subnet-' || number AS tag FROM subnet WHERE model_id = ? AND cidr = ?",
			      row_id(model_current(sim, a)),
			      json_get_text(command->names_subnet, "cidr")))
			json_put(command->names_subnet, "subnets",
				 json_pack("[s]", row_text(subnet, "tag")));
	return json_keep(a, json_deep_copy(command->params));
}

struct sim_command command_invent(struct sim *sim, struct arena *a, struct dice *dice)
{
	const struct row *model = model_current(sim, a);
	bool complete = model && (!sim->has_neighbour || model_named(sim, a, NEIGHBOUR_NAME));
	for (;;) {
		const struct command_kind *kind =
			complete ? pick_kind(sim, dice, model) : &new_model;
		struct author u = { sim, a, dice, row_id(model) };
		u.command = (struct sim_command){ kind->name, kind->method,
						  json_keep(a, json_object()) };
		if (kind->write(&u))
			return u.command;
	}
}
