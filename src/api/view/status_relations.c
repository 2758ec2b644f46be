/* The relations in a FullStatus. */

#include "api/view/entities.h"
#include "api/view/offer.h"
#include "api/view/status_report.h"
#include "base/clock.h"
#include "model/offer/remote_relation.h"
#include "model/relation/relation.h"

static json_t *status_within_model(struct report *r, const struct row *relation)
{
	json_t *status = view_status(r->arena, NULL);
	bool joined = sql_int(r->tx, "SELECT 1 FROM relation_unit WHERE relation_id = ?",
			      row_id(relation));

	json_put_text(status, "status", joined ? "joined" : "joining");
	if (!is_alive(relation))
		json_put_text(status, "status", "broken");
	json_put_text(status, "since", time_format(r->arena, row_int(relation, "created")));
	return status;
}

void report_describe_relation(struct report *r, const struct row *relation, struct rows ends)
{
	json_t *view = json_object();

	json_put_int(view, "id", row_int(relation, "number"));
	json_put_text(view, "key", row_text(relation, "name"));
	json_put_text(view, "interface", row_text(relation, "interface"));
	json_put_text(view, "scope", row_text(relation, "scope"));
	ROWS_EACH (end, ends) {
		json_t *endpoint = json_push(json_child_array(view, "endpoints"), json_object());

		json_put_text(endpoint, "application", row_text(end, "application"));
		json_put_text(endpoint, "name", row_text(end, "endpoint"));
		json_put_text(endpoint, "role", row_text(end, "role"));
		json_put_bool(endpoint, "subordinate",
			      has_container_scope(relation) && row_int(end, "subordinate"));
	}

	const struct row *half = remote_relation_get(r->tx, row_id(relation));
	json_t *status = half ? view_half_status(r->tx, half) : status_within_model(r, relation);

	json_put_text(status, "life", view_life(relation));
	report_put_empty(r, status, "version");
	report_put_status(r, view, "status", status);
	json_push(child_in_place_of_null(r->status, "relations", json_array),
		  report_finished(r, view));
}

static void insert_in_order(json_t *names, const char *name)
{
	size_t low = 0, high = json_array_size(names);

	while (low < high) {
		size_t middle = (low + high) / 2;
		int order = strcmp(json_string_value(json_array_get(names, middle)), name);

		if (order == 0)
			return;
		if (order < 0)
			low = middle + 1;
		else
			high = middle;
	}
	json_array_insert_new(names, low, json_from_text(name));
}

void report_describe_related(struct report *r, const struct row *application, json_t *view)
{
	json_t *related = json_child_object(view, "relations");
	json_t *principals = json_child_array(view, "subordinate-to");
	bool matched =
		!r->filtered || idmap_get(&r->selection.matched_applications, row_id(application));

	/* Those to its offers are only counted, with the offers. */
	SQL_EACH (
		relation, r->tx,
		"SELECT relation.* FROM relation_end JOIN relation ON relation.id = relation_id"
		" LEFT JOIN remote_relation ON remote_relation.id = relation_id"
		" WHERE relation_end.application_id = ? AND offered IS NOT 1 ORDER BY relation_id",
		row_id(application)) {
		struct rows ends = relation_ends(r->tx, row_id(relation));
		if (ends.count == 0)
			continue;

		bool first = row_int(ends.items[0], "application_id") == row_id(application);
		const struct row *own = ends.items[first ? 0 : ends.count - 1];
		const struct row *other = ends.items[first ? ends.count - 1 : 0];

		insert_in_order(json_child_array(related, row_text(own, "endpoint")),
				row_text(other, "application"));
		if (has_container_scope(relation) && row_int(own, "subordinate"))
			insert_in_order(principals, row_text(other, "application"));
		if (matched && idmap_add(&r->relations, row_id(relation)))
			report_describe_relation(r, relation, ends);
	}
}
