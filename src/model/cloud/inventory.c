#include "model/cloud/inventory.h"

#include "model/cloud/cloud.h"
#include "model/cloud/cloud_resource.h"
#include "model/core/model.h"
#include "model/machine/machine.h"
#include "model/machine/unrecorded.h"

/* A cancelled create may yet make one that is gone. */
#define MAY_EXIST "(state != 'gone' OR (awaited AND provider_id IS NULL))"

/*
 * Containers go with their hosts. A release is on the storage from the command on, and reaches the
 * volume only once that is detached.
 */
static void describe_kind(struct txn *tx, const struct row *place, enum cloud_kind kind,
			  json_t *list)
{
	SQL_EACH (
		resource, tx,
		"SELECT cloud_resource.*, model.name AS model, storage.name AS storage, released"
		" FROM cloud_resource LEFT JOIN model ON model.uuid = model_uuid"
		" LEFT JOIN storage ON cloud_resource.kind = 'volume' AND storage.id = cloud_resource.owner_id"
		" WHERE cloud_resource.kind = ? AND cloud_resource.cloud_id = ?"
		"  AND cloud_resource.region IS ? AND cloud_resource.credential_id IS ?"
		"  AND cloud_resource.project IS ? AND " MAY_EXIST " AND NOT " IS_CONTAINER
		" ORDER BY cloud_resource.owner_id",
		cloud_kind_text(kind), row_int(place, "cloud_id"), row_text(place, "region"),
		sql_optional(row_int(place, "credential_id")), row_text(place, "project")) {
		json_t *item = json_push(list, json_object());
		/* Readers take one that is wanted, has an id and is not listed for missing. */
		bool is_ahead = cloud_kinds[kind].named_by_us && !row_text(resource, "provider_id");

		json_put_nonempty(item, "id", cloud_resource_provider_id(resource));
		json_put_text(item, "model-uuid", row_text(resource, "model_uuid"));
		json_put_text(item, "token", row_text(resource, "token"));
		json_put_nonempty(item, "model", row_text(resource, "model"));
		if (kind == CLOUD_INSTANCE)
			json_put_text(item, "machine", row_text(resource, "name"));
		json_put_nonempty(item, "storage", row_text(resource, "storage"));
		json_put_bool(item, "wanted", is_wanted(resource) && !is_ahead);
		json_put_bool(item, "kept",
			      cloud_state_of(resource) == CLOUD_STATE_RELEASING ||
				      row_int(resource, "released"));
	}
}

/* No cloud knows them, so they appear under one of their own. */
static void describe_manual_hosts(struct txn *tx, json_t *clouds)
{
	json_t *hosts = json_array();

	SQL_EACH (
		host, tx,
		"SELECT manual_host.*, instance_id, model.name AS model FROM manual_host"
		" JOIN machine USING (id) JOIN model ON model.id = model_id ORDER BY manual_host.id")
		json_push(hosts,
			  json_pack("{s:s?, s:s, s:s, s:s, s:s}", "id",
				    row_text(host, "instance_id"), "model-uuid",
				    row_text(host, "model_uuid"), "token", row_text(host, "token"),
				    "model", row_text(host, "model"), "machine",
				    row_text(host, "machine")));
	json_push(clouds, json_pack("{s:s, s:{s:s}, s:b, s:o}", "name", cloud_type_of_hosts->name,
				    "definition", "type", cloud_type_of_hosts->name, "in-use", true,
				    "instances", hosts));
}

void inventory_describe(struct txn *tx, json_t *inventory)
{
	const struct row *own =
		sql_row(tx, "SELECT instance_id, model.uuid FROM machine"
			    " JOIN model ON model.id = model_id"
			    " WHERE machine.is_controller AND NOT " MACHINE_HAS_AGENT
			    " ORDER BY machine.id");

	json_put_text(inventory, "controller-uuid", row_text(controller_get(tx), "uuid"));
	json_put_nonempty(inventory, "own-instance", row_text(own, "instance_id"));
	json_put_nonempty(inventory, "own-model-uuid", row_text(own, "uuid"));
	SQL_EACH (place, tx,
		  "WITH used AS (SELECT cloud_id, region, project, credential_id FROM model"
		  "  UNION SELECT cloud_id, region, project, credential_id FROM cloud_resource"
		  "   WHERE " MAY_EXIST ")"
		  " SELECT *, 1 AS in_use FROM used"
		  " UNION ALL SELECT cloud.id, cloud.definition ->> '$.regions[0].name',"
		  "  NULL, credential.id, 0 FROM cloud"
		  "  LEFT JOIN credential ON cloud_id = cloud.id AND content IS NOT NULL"
		  "  WHERE cloud.id NOT IN (SELECT cloud_id FROM used)") {
		struct cloud_spec spec = cloud_spec_of(tx, tx->arena, place);
		json_t *cloud =
			json_push(json_child_array(inventory, "clouds"), cloud_spec_to_json(&spec));

		json_put_bool(cloud, "in-use", row_int(place, "in_use"));
		CLOUD_KIND_EACH (kind)
			describe_kind(tx, place, kind,
				      json_child_array(cloud, cloud_kinds[kind].plural));
	}
	describe_manual_hosts(tx, json_child_array(inventory, "clouds"));
	json_put(inventory, "unrecorded", unrecorded_describe(tx));
}
