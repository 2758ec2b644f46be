/* The `container` documents: a host's containers, each with the job that is wanted of it. */

#include "controller/push/draft.h"
#include "model/core/model.h"
#include "model/core/model_config.h"
#include "model/machine/machine.h"

static void describe_create(struct txn *tx, const struct row *container, struct container_doc *doc)
{
	const struct row *machine = machine_get(tx, row_id(container));

	doc->password = row_text(container, "agent_password");
	doc->base = row_text(machine, "base");
	doc->constraints = row_json(tx->arena, machine, "constraints");
	doc->model_config = model_config(tx, model_get(tx, row_int(container, "model_id")));
}

static void describe_containers(struct draft *draft)
{
	SQL_EACH (
		container, draft->tx,
		"SELECT instance.*, cloud_resource.name, token, provider_id, serial, job, nics, address"
		" FROM container JOIN instance USING (id) LEFT JOIN machine USING (id)"
		" JOIN cloud_resource ON owner_id = container.id AND kind = 'instance'"
		" WHERE host_id = ?",
		row_id(draft->machine)) {
		struct container_doc doc = {
			.id = row_id(container),
			.name = row_text(container, "name"),
			.token = row_text(container, "token"),
			.instance_id = row_text(container, "provider_id"),
			.address = row_text(container, "address"),
			.serial = row_int(container, "serial"),
			.job = row_text(container, "job"),
			.charm_profile = row_json(draft->tx->arena, container, "charm_profile"),
			.nics.items = row_json(draft->tx->arena, container, "nics"),
		};

		if (container_job_parse(doc.job) == CONTAINER_JOB_CREATE)
			describe_create(draft->tx, container, &doc);
		draft_offer(draft, draft_key(draft, DOC_CONTAINER "/%lld", (long long)doc.id),
			    FREEZE_STRUCT(container_doc, &doc));
	}
}

static const struct trigger container_triggers[] = {
	{ "container", "host_id", "serial job nics" },
	{ "machine", "id", "address",
	  .fan_out = "SELECT host_id AS id FROM container WHERE id = ?" },
	{ 0 },
};

const struct source container_source = { describe_containers, container_triggers };
