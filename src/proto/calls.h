/* The params and responses of the Agent facade's methods, which docs/protocol.md explains. */
#pragma once

#include "proto/documents.h"

/* clang-format off */

/* The connection */

#define DEVICE_TYPE_VALUES(X)          \
	X(DEVICE_ETHERNET, "ethernet") \
	X(DEVICE_VLAN, "802.1q")       \
	X(DEVICE_BOND, "bond")         \
	X(DEVICE_BRIDGE, "bridge")     \
	X(DEVICE_VXLAN, "vxlan")
ENUM_WITH_TEXTS(device_type, DEVICE_TYPE_NONE, DEVICE_TYPE_VALUES);

DOCUMENT(network_interface,
	("ip-addresses", LIST, ip_addresses),
	("mac-address", TEXT, mac_address),
	("gateway", TEXT, gateway, OMIT_EMPTY),
	("networks", OBJECT, networks), /* {ADDRESS: CIDR} */
	("secondary", LIST, secondary), /* addresses */
	("type", ENUM(device_type), type),
	("mtu", INT, mtu, OMIT_EMPTY),
	("parent", TEXT, parent, OMIT_EMPTY),
	("down", BOOL, down, OMIT_EMPTY));

DOCUMENT(interfaces_report, ("interfaces", OBJECT, interfaces, REQUIRED)); /* as in Hello */

/* The location is where the storage may be attached. An agent keeps this beside the data too. */
DOCUMENT(disk_label,
	("name", TEXT, name, OMIT_EMPTY),
	("kind", TEXT, kind),
	("provider", TEXT, provider),
	("size", INT, size),
	("location", TEXT, location, OMIT_EMPTY));

/* All that is on a machine, whether or not the controller knows of it. */
DOCUMENT(agent_inventory,
	("units", OBJECT, units), /* {NAME: {}} */
	("containers", OBJECT, containers), /* the same */
	("storage", OBJECT, storage)); /* {TOKEN: disk_label} */

DOCUMENT(hello,
	("version", TEXT, version, REQUIRED),
	("hostname", TEXT, hostname, OMIT_EMPTY),
	("capabilities", STRINGS, capabilities),
	("interfaces", OBJECT, interfaces), /* {NAME: network_interface} */
	("inventory", STRUCT(agent_inventory), inventory, GIVEN));

/* The response to Hello and Keepalive. */
DOCUMENT(lease_grant,
	("lease-ms", INT, length),
	("next-ms", INT, next_renewal));

DOCUMENT(acknowledgement, ("seq", INT, seq, REQUIRED));

/* What a dismissed agent adds to Admin.Login, and all that the login then answers. */
DOCUMENT(uninstall_report,
	("uninstalled", BOOL, uninstalled),
	("uninstall-error", TEXT, error, OMIT_EMPTY));

DOCUMENT(uninstall_order, ("uninstall", TEXT, token, OMIT_EMPTY));

DOCUMENT(host_keys_report, ("keys", STRINGS, keys));

/* As debug-log sends it. */
DOCUMENT(log_line,
	("tag", TEXT, tag),
	("ts", TEXT, time),
	("sev", TEXT, level),
	("mod", TEXT, module),
	("loc", TEXT, location),
	("msg", TEXT, message));

DOCUMENT(log_batch,
	("records", LIST, records), /* of log_line */
	("source", INT, source),
	("serial", INT, serial));

/* Units */

/* The params of each call that concerns a unit and has none of its own below. */
DOCUMENT(unit_call,
	("unit", TEXT, unit, REQUIRED),
	("term", INT, term, OMIT_EMPTY), /* of a leader */
	("version", TEXT, version, OMIT_EMPTY), /* of the workload */
	("settings", OBJECT, settings), /* the leader's */
	("attachment", INT, attachment, OMIT_EMPTY));

DOCUMENT(relation_call,
	("unit", TEXT, unit, REQUIRED),
	("relation", INT, relation, REQUIRED),
	("of", TEXT, of, OMIT_EMPTY)); /* the unit whose data is wanted */

DOCUMENT(hook_relation,
	("id", INT, id),
	("unit", TEXT, unit, OMIT_EMPTY));

DOCUMENT(agent_status_report,
	("unit", TEXT, unit, REQUIRED),
	("status", ENUM(agent_status), status, REQUIRED),
	("message", TEXT, message),
	("waiting-for", TEXT, waiting_for, OMIT_EMPTY),
	("hook", TEXT, hook, OMIT_EMPTY),
	("hook-relation", STRUCT(hook_relation), relation, GIVEN),
	("last-error", TEXT, last_error, OMIT_EMPTY),
	("attempts", INT, attempts, OMIT_EMPTY),
	("retry-in-ms", INT, retry_in, OMIT_EMPTY),
	("resolved", INT, resolved, OMIT_EMPTY));

DOCUMENT(workload_report,
	("unit", TEXT, unit, REQUIRED),
	("status", TEXT, status, REQUIRED),
	("message", TEXT, message),
	("term", INT, term, OMIT_EMPTY),
	("application", BOOL, application, OMIT_EMPTY),
	("only-if-unset", BOOL, only_if_unset, OMIT_EMPTY));

DOCUMENT(relation_writes,
	("id", INT, id),
	("unit-data", OBJECT, unit_data),
	("application-data", OBJECT, application_data));

DOCUMENT(hook_commit,
	("unit", TEXT, unit, REQUIRED),
	("term", INT, term, OMIT_EMPTY),
	("token", TEXT, token, OMIT_EMPTY),
	("relations", LIST, relations), /* of relation_writes */
	("secrets", LIST, secrets), /* of secret_request */
	("ports", LIST, ports), /* of opened_port */
	("add-storage", OBJECT, add_storage),
	("state", OBJECT, state));

/* Both are printed as they come. */
DOCUMENT(goal_state,
	("units", OBJECT, units),
	("relations", OBJECT, relations));

DOCUMENT(payload,
	("unit", TEXT, unit, REQUIRED),
	("class", TEXT, class, REQUIRED),
	("id", TEXT, id, REQUIRED),
	("type", TEXT, type, OMIT_EMPTY),
	("status", TEXT, status, OMIT_EMPTY),
	("labels", STRINGS, labels, OMIT_EMPTY));

/* Work that a document asked for */

DOCUMENT(task_report,
	("id", INT, id, REQUIRED),
	("status", ENUM(task_state), status),
	("message", TEXT, message, OMIT_EMPTY),
	("serial", INT, serial, OMIT_EMPTY),
	("results", OBJECT, results));

DOCUMENT(storage_report,
	("storage", TEXT, storage, REQUIRED),
	("serial", INT, serial),
	("error", TEXT, error, OMIT_EMPTY),
	("code", TEXT, code, OMIT_EMPTY));

DOCUMENT(container_result,
	("error", TEXT, error, OMIT_EMPTY),
	("code", TEXT, code, OMIT_EMPTY),
	("instance-id", TEXT, instance_id, OMIT_NULL),
	("hostname", TEXT, hostname, OMIT_NULL),
	("address", TEXT, address, OMIT_NULL),
	("hardware", TEXT, hardware, OMIT_NULL),
	("nics", LIST, nics), /* see cloud/nic.h */
	("stopped", BOOL, stopped, OMIT_EMPTY),
	("charm-profile", OBJECT, charm_profile),
	("needs-install", BOOL, needs_install, OMIT_EMPTY)); /* of LXD; only for the agent */

DOCUMENT(container_report,
	("id", INT, id, REQUIRED),
	("serial", INT, serial, REQUIRED),
	("result", OBJECT, result, REQUIRED)); /* a container_result */

DOCUMENT(upgrade_success, ("version", TEXT, version, REQUIRED));

DOCUMENT(upgrade_failure,
	("attempt", INT, attempt, REQUIRED),
	("error", TEXT, error, REQUIRED),
	("undone", BOOL, undone));

/* clang-format on */
