#include "cloud/sight.h"

#include "cloud/owned.h"
#include "cloud/providers.h"

static bool is_listed(struct instances listed, const char *id, const struct mark *mark)
{
	for (size_t i = 0; i < listed.count; i++)
		if (str_eq(listed.items[i].id, id) && mark_matches(mark, &listed.items[i].mark))
			return true;
	return false;
}

json_t *sight_answer(struct arena *a, const json_t *question, struct err *e)
{
	struct cloud_spec *cloud = arena_alloc(a, sizeof *cloud);
	*cloud = cloud_spec_make(
		a, json_get_text(question, "cloud"), json_object_get(question, "definition"),
		json_get_text(question, "region"), json_get_text(question, "credential-name"),
		json_object_get(question, "credential"));

	/* One empty credential is as good as another. */
	bool matters = !str_eq(json_get_text(cloud->credential, "auth-type"), "empty");
	struct provider *provider = matters ? provider_open(a, cloud, NULL, e) : NULL;
	struct instances listed = { 0 };
	if (matters && (!provider || !provider->ops->list(provider, a, &listed, e)))
		return NULL;

	json_t *answer = json_keep(a, json_pack("{s:[]}", "seen"));
	JSON_EACH (instance, json_object_get(question, "instances")) {
		const char *id = json_get_text(instance, "id");
		struct mark mark = { json_get_text(question, "controller-uuid"),
				     json_get_text(question, "model-uuid"),
				     json_get_text(instance, "token") };

		if (!matters || is_listed(listed, id, &mark))
			json_push(json_object_get(answer, "seen"), json_from_text(id));
	}
	return answer;
}
