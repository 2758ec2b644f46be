#include "api/reply_forms.h"

#define NO_MODEL_STATUS                                                                        \
	"{\"model-tag\":\"\",\"life\":\"\",\"type\":\"\",\"owner-tag\":\"\",\"unit-count\":0," \
	"\"application-count\":0,\"hosted-machine-count\":0}"

static const struct reply_form forms[] = {
	{ "Cloud", "Cloud", NO_RESULTS_ABSENT },
	{ "Cloud", "Credential", NO_RESULTS_ABSENT },
	{ "Cloud", "RemoveClouds", .denies_items = true },
	{ "Controller", "CloudSpec", NO_RESULTS_ABSENT, .denies_items = true },
	{ "Controller", "ControllerAPIInfoForModels",
	  .failed = "{\"addresses\":null,\"cacert\":\"\"}" },
	{ "Controller", "GetControllerAccess", NO_RESULTS_ABSENT },
	{ "Controller", "ModelStatus", .failed = NO_MODEL_STATUS },
	{ "Controller", "ModifyControllerAccess", .denies_items = true },
	{ "ModelManager", "ModelDefaultsForClouds", .failed = "{\"config\":null}" },
	{ "ModelManager", "ModelStatus", .failed = NO_MODEL_STATUS },
	{ "UserManager", "AddUser", NO_RESULTS_NULL },
	{ "UserManager", "DisableUser", NO_RESULTS_NULL },
	{ "UserManager", "EnableUser", NO_RESULTS_NULL },
	{ "UserManager", "ResetPassword", NO_RESULTS_NULL, .echoes_tag = true,
	  .denies_items = true },
	{ "UserManager", "SetPassword", NO_RESULTS_NULL },
};

struct reply_form reply_form_of(const struct api_request *request)
{
	for (size_t i = 0; i < COUNT_OF(forms); i++)
		if (str_eq(forms[i].method, request->method) &&
		    str_eq(forms[i].facade, request->facade))
			return forms[i];
	return (struct reply_form){ 0 };
}

json_t *reply_failed_item(struct call *c, const json_t *item, const struct err *e)
{
	struct reply_form form = reply_form_of(c->request);
	json_t *result = form.failed ? json_loads(form.failed, 0, NULL) : json_object();

	if (form.echoes_tag)
		json_put_text(result, "tag", json_get_text(item, "tag"));
	json_put(result, "error", error_to_json(e));
	return result;
}

void reply_shape_empty(json_t *object, const char *key, enum no_results form)
{
	if (json_array_size(json_object_get(object, key)))
		return;
	if (form == NO_RESULTS_NULL)
		json_put(object, key, json_null());
	if (form == NO_RESULTS_ABSENT)
		json_object_del(object, key);
}
