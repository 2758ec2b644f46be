/* The commands, family by family. */
#pragma once

#include "cli/command.h"

extern const struct command help_commands[];
extern const struct command help_tool_commands[];
extern const struct command controller_commands[];
extern const struct command switch_commands[];
extern const struct command add_model_commands[];
extern const struct command model_commands[];
extern const struct command model_config_commands[];
extern const struct command model_defaults_commands[];
extern const struct command status_commands[];
extern const struct command status_log_commands[];
extern const struct command debug_log_commands[];
extern const struct command dashboard_commands[];
extern const struct command bundle_commands[];
extern const struct command completion_commands[];
extern const struct command doctor_commands[];
extern const struct command resource_commands[];
extern const struct command info_commands[];
extern const struct command find_commands[];
extern const struct command download_commands[];
extern const struct command refresh_commands[];
extern const struct command application_base_commands[];
extern const struct command rollout_commands[];
extern const struct command watch_commands[];
extern const struct command why_commands[];
extern const struct command wait_for_commands[];
extern const struct command upgrade_commands[];
extern const struct command stream_commands[];
extern const struct command agent_binary_commands[];
extern const struct command deploy_commands[];
extern const struct command account_commands[];
extern const struct command block_commands[];
extern const struct command grant_commands[];
extern const struct command register_commands[];
extern const struct command user_commands[];
extern const struct command unregister_commands[];
extern const struct command grant_cloud_commands[];
extern const struct command cloud_commands[];
extern const struct command cloud_default_commands[];
extern const struct command show_cloud_commands[];
extern const struct command show_credential_commands[];
extern const struct command set_credential_commands[];
extern const struct command controller_config_commands[];
extern const struct command config_commands[];
extern const struct command credential_commands[];
extern const struct command scale_commands[];
extern const struct command relation_commands[];
extern const struct command secret_commands[];
extern const struct command import_filesystem_commands[];
extern const struct command storage_commands[];
extern const struct command storage_pool_commands[];
extern const struct command expose_commands[];
extern const struct command ssh_commands[];
extern const struct command ssh_key_commands[];
extern const struct command backup_commands[];
extern const struct command constraint_commands[];
extern const struct command show_commands[];
extern const struct command retry_commands[];
extern const struct command start_machine_commands[];
extern const struct command enable_ha_commands[];
extern const struct command exec_commands[];
extern const struct command run_commands[];
extern const struct command operation_commands[];
extern const struct command payload_commands[];
extern const struct command trust_commands[];
extern const struct command remove_commands[];
extern const struct command destroy_model_commands[];
extern const struct command audit_commands[];
extern const struct command bootstrap_commands[];
extern const struct command controller_power_commands[];
extern const struct command destroy_controller_commands[];

/* Every table above, then NULL. */
extern const struct command *const command_families[];
