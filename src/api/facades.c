#include "api/facades.h"

const struct facade facades[] = {
	{ "Action", 7, 7, ON_MODEL },
	{ "Admin", 3, 3, ON_CONTROLLER | ON_MODEL },
	{ "Agent", 1, 1, ON_MODEL },
	{ "AllModelWatcher", 4, 4, ON_CONTROLLER },
	{ "AllWatcher", 3, 3, ON_MODEL },
	{ "Annotations", 2, 2, ON_MODEL },
	{ "Application", 19, 19, ON_MODEL },
	{ "Block", 2, 2, ON_MODEL },
	{ "Bundle", 6, 6, ON_CONTROLLER | ON_MODEL },
	{ "Charms", 6, 6, ON_MODEL },
	{ "Client", 6, 6, ON_MODEL },
	{ "Cloud", 7, 7, ON_CONTROLLER },
	{ "Controller", 11, 11, ON_CONTROLLER },
	{ "Geas", 1, 1, ON_CONTROLLER | ON_MODEL },
	{ "Http", 1, 1, OVER_HTTP },
	{ "KeyManager", 1, 1, ON_MODEL },
	{ "MachineManager", 10, 10, ON_MODEL },
	{ "ModelConfig", 3, 3, ON_MODEL },
	{ "ModelManager", 9, 9, ON_CONTROLLER },
	{ "ModelUpgrader", 1, 1, ON_CONTROLLER },
	{ "Payloads", 1, 1, ON_MODEL },
	{ "Pinger", 1, 1, ON_CONTROLLER | ON_MODEL },
	{ "Resources", 3, 3, ON_MODEL },
	{ "Secrets", 1, 2, ON_MODEL },
	{ "Spaces", 6, 6, ON_MODEL },
	{ "Storage", 6, 6, ON_MODEL },
	{ "StringsWatcher", 1, 1, ON_MODEL },
	{ "SSHClient", 4, 4, ON_MODEL },
	{ "Upgrades", 1, 1, ON_MODEL },
	{ "UserManager", 3, 3, ON_CONTROLLER },
	{ 0 },
};

/* Searched in order, so the agents' come first. */
/* clang-format off */
const struct method *const method_tables[] = {
	agent_methods,
	agent_unit_methods,
	agent_query_methods,
	action_history_methods,
	action_methods,
	action_queue_methods,
	admin_methods,
	agent_binary_methods,
	all_watcher_methods,
	annotation_methods,
	application_config_methods,
	application_info_methods,
	application_methods,
	audit_methods,
	backup_methods,
	block_methods,
	bundle_methods,
	charm_methods,
	client_methods,
	cloud_methods,
	controller_methods,
	credential_methods,
	exposure_methods,
	geas_methods,
	machine_methods,
	manual_methods,
	model_config_methods,
	model_defaults_methods,
	model_methods,
	payload_methods,
	removal_methods,
	repository_methods,
	resource_methods,
	secret_methods,
	storage_methods,
	revision_methods,
	space_methods,
	ssh_methods,
	upgrade_methods,
	user_methods,
	NULL,
};
/* clang-format on */

bool facade_is_served(const struct facade *facade, const struct caller *caller)
{
	if (caller->via_http)
		return facade->places & OVER_HTTP;
	return facade->places & (caller->model_uuid ? ON_MODEL : ON_CONTROLLER);
}
