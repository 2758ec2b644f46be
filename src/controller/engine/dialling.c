/* What the links to other controllers need of the engine. */
#include "controller/engine/ask.h"
#include "controller/engine/publish.h"
#include "controller/reconcile/reconcilers.h"

static const struct reconciler *const reconciler_of[LINK_KINDS] = {
	[LINK_OFFER] = &saas_link_reconciler,
	[LINK_CONTROLLER] = &saas_link_reconciler,
	[LINK_RELATION] = &relation_link_reconciler,
	[LINK_FAREWELL] = &farewell_reconciler,
};

static void wake(void *context, enum link_kind kind, int64_t id, int64_t model_id)
{
	struct engine *engine = context;

	reconcilers_queue(&engine->keys, reconciler_of[kind], id);
	if (model_id)
		idmap_add(&engine->arrears.touched, model_id);
}

static void fetched(void *context, void *ticket, json_t *answer, const struct err *failure)
{
	struct hub_job *job = ticket;

	if (answer)
		job->answer = json_keep(&job->arena, json_incref(answer));
	else
		job->error = *failure;
	ask_answered(context, job);
}

static void add_record(void *context, const char *model_uuid, const json_t *record)
{
	const struct engine *engine = context;

	engine->host.log(engine->host.context, model_uuid, record);
}

struct links *dialling_start(struct engine *engine)
{
	return links_new((struct links_host){ engine, &engine->host.secret_key, &engine->steady,
					      wake, fetched, add_record });
}
