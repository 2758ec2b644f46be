#include "commands.h"

#include "author.h"
#include "client.h"
#include "spec/names.h"

#define FAVOUR 5

static const struct command_kind *const families[] = { topology_kinds, storage_kinds, refresh_kinds,
						       secret_kinds, offer_kinds };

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

/* Each kind in turn takes the place of the choice so far, by its share of the weight so far. */
static const struct command_kind *pick_kind(struct sim *sim, struct dice *dice,
					    const struct row *model)
{
	/* Each model favours one family, by its random UUID, so that some go deep into each. */
	size_t last = COUNT_OF(families) - 1;
	size_t favourite = sim->has_neighbour ? last : (size_t)row_text(model, "uuid")[0] % last;
	const struct command_kind *chosen = NULL;
	int64_t total = 0;
	for (size_t i = 0; i < last + sim->has_neighbour; i++) {
		for (const struct command_kind *kind = families[i]; kind->name; kind++) {
			int64_t weight = i == favourite ? FAVOUR * kind->weight : kind->weight;
			total += weight;
			if (dice_below(dice, total) < weight)
				chosen = kind;
		}
	}
	return chosen;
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
