#include "cli/cmd/dev/project.h"

#include "base/clock.h"
#include "cli/cmd/application/deploy.h"
#include "cli/cmd/dev/follow.h"
#include "cli/cmd/dev/saves.h"

/* An editor may delete a file between the reading of its directory and of its inode. */
#define LISTING_TRIES 3

/* The directory at one moment. The arena also has all that sending it needed. */
struct snapshot {
	struct arena arena;
	struct charm_source source;
	struct charm_listing listing;
	struct charm_listing patch;
	int64_t listed;
};

static void discard_unless_kept(const struct dev_project *p, struct snapshot *snapshot)
{
	if (!snapshot || snapshot == p->whole || snapshot == p->last)
		return;
	arena_free(&snapshot->arena);
	free(snapshot);
}

/* NULL forgets all. */
static void remember(struct dev_project *p, struct snapshot *now)
{
	struct snapshot *last = p->last, *whole = p->whole;

	p->last = now;
	if (!now || !now->source.is_patch)
		p->whole = now;
	if (now && now == p->whole)
		p->original =
			(struct charm_original){ now->source.sha256, &now->listing, now->listed,
						 json_keep(&now->arena, json_object()) };
	discard_unless_kept(p, last);
	if (whole != last)
		discard_unless_kept(p, whole);
}

void dev_project_close(struct dev_project *p)
{
	remember(p, NULL);
}

static bool list_once(struct dev_project *p, struct snapshot *now, struct err *e)
{
	now->listing = (struct charm_listing){ &now->arena };
	if (!charm_source_open(p->session, p->directory, NULL, &now->source, e))
		return false;
	if (!str_eq(charm_source_name(&now->source), p->charm_name))
		return err_set(e, ERR_NOT_VALID, "it runs the charm \"%s\", and %s holds \"%s\"",
			       p->charm_name, p->directory, charm_source_name(&now->source));
	now->source.ignored = project_litter;
	now->source.build = p->build;

	bool listed = charm_source_list(p->session, &now->source, &now->listing, e);
	p->build = now->source.build;
	return listed;
}

static bool list(struct dev_project *p, struct snapshot *now, struct err *e)
{
	for (int tries = 1; !list_once(p, now, e); tries++)
		if (e->code != ERR_NOT_FOUND || tries == LISTING_TRIES)
			return false;
	now->listed = clock_wall();
	now->source.listing = &now->listing;
	return true;
}

static bool upload_whole(struct dev_project *p, struct snapshot *now, struct err *e)
{
	now->source.listing = &now->listing;
	now->source.is_patch = false;
	return charm_source_upload(p->session, &now->source, e);
}

static bool upload(struct dev_project *p, struct snapshot *now, struct err *e)
{
	now->patch = (struct charm_listing){ &now->arena };
	if (!p->original.sha256 || !charm_patch_list(&p->original, &now->listing, &now->patch))
		return upload_whole(p, now, e);
	now->source.listing = &now->patch;
	now->source.is_patch = true;
	if (charm_source_upload(p->session, &now->source, e))
		return true;
	/* The controller or an agent is too old for patches, or the original has been pruned. */
	output_debug(p->session->in, "%s", e->msg);
	return (e->code == ERR_NOT_FOUND || e->code == ERR_NOT_SUPPORTED) &&
	       upload_whole(p, now, e);
}

static bool deploy(struct dev_project *p, struct snapshot *now, struct err *e)
{
	if (!list(p, now, e) || !deploy_source(p->session, &now->source, e))
		return false;
	remember(p, now);
	return true;
}

static bool refresh(struct dev_project *p, struct snapshot *now, struct err *e)
{
	struct session *s = p->session;

	if (!list(p, now, e))
		return false;
	if (p->last && charm_listings_match(&p->last->listing, p->last->listed, &now->listing))
		return true;
	if (!upload(p, now, e))
		return false;

	const struct deploy_options *o = s->in->options;
	json_t *params = json_pack("{s:s, s:s, s:b, s:b, s:b}", "application", p->application,
				   "charm-url", now->source.url, "force-units", true, "force",
				   o->force, "force-base", o->force);
	const json_t *result = session_call(s, "Application.SetCharm", params, e);
	if (!result)
		return false;
	charm_source_taken(&now->source, result);
	remember(p, now);
	return event_print(s->in, NULL, p->application, COLOR_BLUE,
			   arena_printf(&now->arena, "refreshed to %s", now->source.url), e);
}

/* The command may run for weeks, so each step has its snapshot's arena. */
static bool take_step(struct dev_project *p,
		      bool (*step)(struct dev_project *p, struct snapshot *now, struct err *e),
		      struct err *e)
{
	struct invocation *in = p->session->in;
	struct arena *lasting = in->arena;
	struct snapshot *now = xalloc(sizeof *now);

	in->arena = &now->arena;
	bool ok = step(p, now, e);
	in->arena = lasting;
	discard_unless_kept(p, now);
	return ok;
}

bool dev_project_deploy(struct dev_project *p, struct err *e)
{
	return take_step(p, deploy, e);
}

bool dev_project_refresh(struct dev_project *p, struct err *e)
{
	return take_step(p, refresh, e);
}
