#include "cli/families.h"

/* clang-format off */
const struct command *const command_families[] = {
	help_commands,
	bootstrap_commands,
	controller_power_commands,
	destroy_controller_commands,
	controller_commands,
	switch_commands,
	model_commands,
	model_config_commands,
	status_commands,
	status_log_commands,
	debug_log_commands,
	why_commands,
	watch_commands,
	deploy_commands,
	config_commands,
	scale_commands,
	relation_commands,
	secret_commands,
	expose_commands,
	constraint_commands,
	show_commands,
	retry_commands,
	exec_commands,
	run_commands,
	operation_commands,
	remove_commands,
	destroy_model_commands,
	NULL,
};
/* clang-format on */
