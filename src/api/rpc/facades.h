/* Every method of every facade. */
#pragma once

#include "api/rpc/call.h"
#include "net/facades.h"

/* It ends with NULL. */
extern const struct method *const method_tables[];

/* Searched in order, so the agents' come first. */
/* clang-format off */
#define METHOD_TABLES(X)              \
	X(agent_methods)              \
	X(agent_unit_methods)         \
	X(agent_query_methods)        \
	X(action_history_methods)     \
	X(action_methods)             \
	X(action_queue_methods)       \
	X(admin_methods)              \
	X(agent_binary_methods)       \
	X(agent_setup_methods)        \
	X(all_watcher_methods)        \
	X(annotation_methods)         \
	X(application_config_methods) \
	X(application_info_methods)   \
	X(application_methods)        \
	X(audit_methods)              \
	X(backup_methods)             \
	X(block_methods)              \
	X(bundle_methods)             \
	X(charm_methods)              \
	X(client_methods)             \
	X(cloud_methods)              \
	X(cloud_spec_methods)         \
	X(consume_methods)            \
	X(controller_methods)         \
	X(credential_methods)         \
	X(cross_controller_methods)   \
	X(cross_relation_methods)     \
	X(cross_secret_methods)       \
	X(cross_watcher_methods)      \
	X(geas_methods)               \
	X(high_availability_methods)  \
	X(macaroon_methods)           \
	X(machine_methods)            \
	X(remedy_methods)             \
	X(manual_methods)             \
	X(model_config_methods)       \
	X(model_credential_methods)   \
	X(model_defaults_methods)     \
	X(model_methods)              \
	X(offer_methods)              \
	X(offer_search_methods)       \
	X(payload_methods)            \
	X(removal_methods)            \
	X(repository_methods)         \
	X(resource_methods)           \
	X(secret_methods)             \
	X(storage_methods)            \
	X(storage_import_methods)     \
	X(edition_methods)            \
	X(space_methods)              \
	X(subnet_methods)             \
	X(ssh_methods)                \
	X(upgrade_methods)            \
	X(user_methods)
/* clang-format on */

#define DECLARE_METHODS(table) extern const struct method table[];
METHOD_TABLES(DECLARE_METHODS)

bool facade_is_served(const struct facade *facade, const struct caller *caller);
