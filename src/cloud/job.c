#include "cloud/job.h"

#include "cloud/owned.h"
#include "cloud/volume.h"

/* A listing only nominates: each instance is proved again before it is destroyed. */
static bool find_marked(struct cloud_job *job, struct provider *provider, struct strings *ids,
			struct err *e)
{
	const struct mark *mark = &job->request.mark;
	struct instances found = { 0 };
	if (!provider->ops->find(provider, &job->arena, mark, &found, e))
		return err_wrap(e, "listing instances");
	for (size_t i = 0; i < found.count; i++) {
		job->found_earlier |=
			mark_matches(mark, &found.items[i].mark) && !provider->asked_for_instance;
		if (!strings_contain(*ids, found.items[i].id))
			strings_add(&job->arena, ids, found.items[i].id);
	}
	return true;
}

/* A stranger's instance is not ours to remove, so it does not hold up the job either. */
static bool destroy_ours(struct cloud_job *job, struct provider *provider, struct strings ids,
			 const char *spared, struct err *e)
{
	for (size_t i = 0; i < ids.count; i++) {
		if (str_eq(ids.items[i], spared))
			continue;
		if (destroy_if_owned(provider, ids.items[i], &job->request.mark, e))
			continue;
		if (e->code != ERR_NOT_OWNED)
			return false;
		job->lost_mark |= str_eq(ids.items[i], job->instance_id);
	}
	return true;
}

static bool sweep(struct cloud_job *job, struct provider *provider, const char *spared,
		  struct err *e)
{
	struct strings ids = { 0 };
	if (!find_marked(job, provider, &ids, e))
		return false;

	/* What looks like a double to a deposed member may be the one that its successor recorded.
	 */
	bool has_doubles = ids.count > strings_contain(ids, spared);
	if (has_doubles && job->confirm && !job->confirm(job->context, e))
		return false;
	return destroy_ours(job, provider, ids, spared, e);
}

static bool create(struct cloud_job *job, struct provider *provider, struct err *e)
{
	struct instance made = { 0 };
	if (!provider->ops->create(provider, &job->arena, &job->request, &made, e)) {
		job->may_appear = job->cancel.requested && provider->asked_for_instance;
		return false;
	}
	if (!mark_matches(&job->request.mark, &made.mark))
		return err_set(e, ERR_NOT_OWNED,
			       "the cloud answered with instance %s, which does not carry our mark",
			       made.id);

	/* An earlier create whose reply was lost may have finished late. */
	if (!sweep(job, provider, made.id, e))
		return false;
	job->instance = made;
	return true;
}

static bool inspect(struct cloud_job *job, struct provider *provider, struct err *e)
{
	if (!job->instance_id)
		return err_set(e, ERR_NOT_FOUND, "no instance is recorded");
	return inspect_owned(&job->arena, provider, job->instance_id, &job->request.mark,
			     &job->instance, e);
}

/* Succeeds too for one that is running. */
static bool start(struct cloud_job *job, struct provider *provider, struct err *e)
{
	if (!inspect(job, provider, e))
		return false;
	if (job->instance.power == INSTANCE_RUNNING)
		return true;
	/* A message tells of a state that is more than being off, such as being installed. */
	if (!provider->ops->start || job->instance.power != INSTANCE_STOPPED ||
	    job->instance.message)
		return err_set(e, ERR_NOT_SUPPORTED, "its cloud cannot switch it on: %s",
			       str_or(job->instance.message, "it has no way to"));

	const struct owned *proof =
		prove_owned(&job->arena, provider, job->instance_id, &job->request.mark, e);
	return proof && provider->ops->start(provider, proof, e);
}

static bool destroy(struct cloud_job *job, struct provider *provider, struct err *e)
{
	struct strings ids = { 0 };
	if (job->instance_id) /* a listing may be incomplete */
		strings_add(&job->arena, &ids, job->instance_id);
	return find_marked(job, provider, &ids, e) && destroy_ours(job, provider, ids, NULL, e);
}

/* The user keeps the recorded instance, and knows of no other. */
static bool disown(struct cloud_job *job, struct provider *provider, struct err *e)
{
	return disown_if_owned(provider, job->instance_id, &job->request.mark, e) &&
	       sweep(job, provider, job->instance_id, e);
}

static bool configure(struct cloud_job *job, struct provider *provider, struct err *e)
{
	const struct owned *proof =
		prove_owned(&job->arena, provider, job->instance_id, &job->request.mark, e);
	return proof && provider->ops->configure(provider, proof, job->request.charm_profile, e);
}

static bool run(struct cloud_job *job, struct provider *provider, struct err *e)
{
	if (job->for_subnets)
		return provider->ops->subnets(provider, &job->arena, job->request.model_config,
					      &job->subnets, e);
	switch (job->action) {
	case CLOUD_CREATE:
		return create(job, provider, e);
	case CLOUD_INSPECT:
		return inspect(job, provider, e);
	case CLOUD_START:
		return start(job, provider, e);
	case CLOUD_DESTROY:
		return destroy(job, provider, e);
	case CLOUD_CONFIGURE:
		return configure(job, provider, e);
	case CLOUD_DISOWN:
		return disown(job, provider, e);
	case CLOUD_SWEEP:
		return sweep(job, provider, job->instance_id, e);
	case CLOUD_MOVE:
		return volume_move_run(provider, job->move, e);
	}
	abort();
}

void cloud_job_run(struct cloud_job *job, struct provider *provider)
{
	if (job->for_device)
		provider = provider->devices;
	else if (job->action != CLOUD_MOVE) /* which involves an instance too */
		provider = provider_for(provider, job->kind);
	job->ok = run(job, provider, &job->error);
	if (job->ok)
		job->error = (struct err){ 0 };
}

const struct instance *cloud_job_do(struct arena *a, struct cloud_job job,
				    struct provider *provider, struct err *e)
{
	struct cloud_job *kept = arena_alloc(a, sizeof *kept);

	*kept = job;
	arena_defer(a, (void (*)(void *))arena_free, &kept->arena);
	cloud_job_run(kept, provider);
	*e = kept->error;
	return kept->ok ? &kept->instance : NULL;
}

void cloud_job_free(struct cloud_job *job)
{
	arena_free(&job->arena);
	free(job);
}
