#include "controller/engine/ask.h"

#include "api/agent/secret_fetch.h"

static void job_free(struct hub_job *job)
{
	arena_free(&job->arena);
	free(job);
}

void ask_start(struct engine *engine, struct request *request, const struct call *call)
{
	struct hub_job *job = xalloc(sizeof *job);

	job->compute = call->compute;
	job->question = json_keep(&job->arena, job->compute ? json_incref((json_t *)call->question)
							    : json_deep_copy(call->question));
	job->request = request;
	job->earlier = request->hub_jobs;
	request->hub_jobs = job;
	request->asking = true;
	if (!job->compute && str_eq(json_get_text(job->question, "ask"), SECRET_QUESTION))
		links_fetch(engine->links, job->question, job);
	else
		engine->host.start_hub_job(engine->host.context, job);
}

void ask_forget(struct request *request)
{
	struct hub_job *job = request->hub_jobs;

	if (request->asking) {
		cancel_request(&job->cancel);
		job->request = NULL;
		job = job->earlier;
	}
	for (struct hub_job *earlier; job; job = earlier) {
		earlier = job->earlier;
		job_free(job);
	}
	json_decref(request->answers);
}

void ask_answered(struct engine *engine, struct hub_job *job)
{
	struct request *request = job->request;

	if (!request) {
		job_free(job);
		return;
	}
	if (!request->answers)
		request->answers = json_object();
	json_put(request->answers,
		 job->compute ? COMPUTED_ANSWER : json_canonical(&job->arena, job->question),
		 job->answer ? json_pack("{s:O}", "answer", job->answer)
			     : json_pack("{s:o}", "error", error_to_json(&job->error)));
	request->asking = false;

	/* The hub's time does not count against the call's patience. */
	request->received = engine->host.steady_clock(engine->host.context);
	request->deadline = request->received;
}
