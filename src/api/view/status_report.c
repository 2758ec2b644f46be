#include "api/view/status_report.h"

json_t *report_finished(const struct report *r, json_t *view)
{
	if (!r->sliced)
		return view;

	json_t *frozen = json_freeze(view);
	json_decref(view);
	return frozen;
}

void report_put_empty(const struct report *r, json_t *view, const char *key)
{
	if (!r->omit_empty)
		json_object_set_nocheck(view, key, r->empty_text);
}

void report_put_text(const struct report *r, json_t *view, const char *key, const char *text)
{
	if (str_empty(text))
		report_put_empty(r, view, key);
	else
		json_put_text(view, key, text);
}

void report_put_null(const struct report *r, json_t *view, const char *key)
{
	if (!r->omit_empty)
		json_object_set_nocheck(view, key, json_null());
}

void report_put_status(const struct report *r, json_t *view, const char *key, json_t *status)
{
	if (r->omit_empty && json_object_size(json_object_get(status, "data")) == 0)
		json_object_del(status, "data");
	report_put_empty(r, status, "kind");
	if (!json_object_get(status, "life")) {
		report_put_empty(r, status, "version");
		report_put_empty(r, status, "life");
	}
	json_put(view, key, status);
}

json_t *child_in_place_of_null(json_t *view, const char *key, json_t *(*make)(void))
{
	json_t *child = json_object_get(view, key);

	return !child || json_is_null(child) ? json_put(view, key, make()) : child;
}
