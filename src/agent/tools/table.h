/* Every hook tool of Juju's. */
#pragma once

#include "agent/tools/tool.h"

struct strings tool_names(struct arena *a);
const struct tool *tool_find(const char *name); /* NULL for an unknown name */
const char *tool_help(struct arena *a, const struct tool *tool);

/* actions.c */
extern const struct tool tool_action_fail, tool_action_get, tool_action_log, tool_action_set;
/* config.c */
extern const struct tool tool_config_get;
/* leadership.c */
extern const struct tool tool_is_leader, tool_leader_get, tool_leader_set;
/* legacy.c */
extern const struct tool tool_add_metric, tool_payload_register, tool_payload_status_set,
	tool_payload_unregister;
/* network.c */
extern const struct tool tool_network_get, tool_unit_get;
/* ports.c */
extern const struct tool tool_close_port, tool_open_port, tool_opened_ports;
/* relations.c */
extern const struct tool tool_relation_get, tool_relation_ids, tool_relation_list,
	tool_relation_model_get, tool_relation_set;
/* resources.c */
extern const struct tool tool_resource_get;
/* secrets.c */
extern const struct tool tool_secret_add, tool_secret_get, tool_secret_grant, tool_secret_ids,
	tool_secret_info_get, tool_secret_remove, tool_secret_revoke, tool_secret_set;
/* state.c */
extern const struct tool tool_state_delete, tool_state_get, tool_state_set;
/* surroundings.c */
extern const struct tool tool_credential_get, tool_goal_state, tool_juju_reboot;
/* status.c */
extern const struct tool tool_application_version_set, tool_juju_log, tool_status_get,
	tool_status_set;
/* storage.c */
extern const struct tool tool_storage_add, tool_storage_get, tool_storage_list;
