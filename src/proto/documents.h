/* What the controller pushes to an agent: the documents of docs/protocol.md. */
#pragma once

#include "proto/document.h"
#include "proto/states.h"
#include "spec/ports.h"

/* clang-format off */

/* A frame that has this key holds a push. */
#define PUSH_KEY "push"

DOCUMENT(push,
	("seq", INT, seq),
	("full", BOOL, full),
	("more", BOOL, more, OMIT_EMPTY),
	("set", OBJECT, set), /* {KEY: document} */
	("remove", LIST, remove)); /* keys */

/* A document's key is its kind, and then what follows here. */
#define DOC_MACHINE "machine"
#define DOC_UPGRADE "upgrade"
#define DOC_UNIT "unit"               /* /UNIT */
#define DOC_APPLICATION "application" /* /APPLICATION */
#define DOC_NETWORK "network"         /* /UNIT */
#define DOC_EDITION "revision"       /* /ID */
#define DOC_RELATION "relation"       /* /RELATION */
#define DOC_RELATION_UNIT "member"    /* /RELATION/UNIT */
#define DOC_APPDATA "appdata"         /* /RELATION/APPLICATION */
#define DOC_SECRET "secret"           /* /ID/UNIT */
#define DOC_SECRETS "secrets"         /* /UNIT: all in one secret_doc, for an old agent */
#define DOC_STORAGE "storage"         /* /STORAGE */
#define DOC_ATTACHMENTS "attachments" /* /UNIT: {ID: attachment_doc} */
#define DOC_CONTAINER "container"     /* /ID */
#define DOC_TASK "task"               /* /ID */
#define DOC_STATE "state"             /* /UNIT: a data_doc */
#define DOC_EXPECTED "expected"       /* /RELATION: a set of units */
#define DOC_UNRECORDED "unrecorded"   /* /UNIT: empty */

DOCUMENT(machine_doc,
	("name", TEXT, name),
	("life", ENUM(life), life),
	("address", TEXT, address),
	("hostname", TEXT, hostname),
	("zone", TEXT, zone, OMIT_EMPTY),
	("base", TEXT, base),
	("model-name", TEXT, model_name),
	("model-uuid", TEXT, model_uuid),
	("model-config", OBJECT, model_config),
	("host-keys", LIST, host_keys),
	("awaiting-profile", BOOL, awaiting_profile, OMIT_EMPTY),
	("dismissed", BOOL, dismissed, OMIT_EMPTY),
	("api-addresses", LIST, api_addresses),
	("join-as", INT, join_as, OMIT_EMPTY));

DOCUMENT(upgrade_doc,
	("attempt", INT, attempt),
	("version", TEXT, version),
	("sha256", TEXT, sha256),
	("size", INT, size),
	("patience-ms", INT, patience)); /* for its trial */

DOCUMENT(workload_status,
	("status", TEXT, status),
	("message", TEXT, message),
	("units", OBJECT, units)); /* of an application: {UNIT: workload_status} */

DOCUMENT(resolved_request,
	("serial", INT, serial),
	("retry", BOOL, retry),
	("kill", TEXT, kill, OMIT_EMPTY)); /* the hook's status message */

struct opened_port {
	struct port_range range;
	const char *endpoint; /* "" is all of them */
};

extern const struct field opened_port_fields[];

DOCUMENT(unit_doc,
	("id", INT, id),
	("name", TEXT, name),
	("application", TEXT, application),
	("life", ENUM(life), life),
	("revision", INT, edition),
	("principal", TEXT, principal, OMIT_EMPTY),
	("force-charm", ENUM(force_charm), force_charm),
	("resolved", STRUCT(resolved_request), resolved, GIVEN),
	("workload", STRUCT(workload_status), workload),
	("ports", LIST, ports)); /* of opened_port */

DOCUMENT(application_doc,
	("name", TEXT, name),
	("life", ENUM(life), life),
	("leader", TEXT, leader, OMIT_EMPTY),
	("term", INT, term),
	("leader-settings", STORED, leader_settings),
	("leader-settings-version", INT, leader_settings_version));

DOCUMENT(bind_address,
	("value", TEXT, value),
	("cidr", TEXT, cidr, OMIT_EMPTY),
	("device", TEXT, device, OMIT_EMPTY),
	("mac-address", TEXT, mac_address, OMIT_EMPTY));

#define ALPHA_ID "0"

DOCUMENT(network_doc,
	("digest", TEXT, digest), /* config-changed runs when it changes */
	("public-address", TEXT, public_address, OMIT_EMPTY),
	("bindings", OBJECT, bindings), /* {ENDPOINT: a space's id}; "" stands for the others */
	("spaces", OBJECT, spaces)); /* {ID: [bind_address]} */

DOCUMENT(resource_file,
	("sha256", TEXT, sha256),
	("size", INT, size),
	("filename", TEXT, filename));

DOCUMENT(edition_doc,
	("id", INT, id),
	("charm-url", TEXT, charm_url),
	("charm-sha256", TEXT, charm_sha256),
	("charm-size", INT, charm_size),
	("original-sha256", TEXT, original_sha256, OMIT_EMPTY), /* if the charm's file is a patch */
	("original-size", INT, original_size, OMIT_EMPTY),
	("config", OBJECT, config),
	("trust", BOOL, trust),
	("endpoints", LIST, endpoints), /* names */
	("resources", OBJECT, resources), /* {NAME: resource_file} */
	("resources-digest", TEXT, resources_digest, OMIT_EMPTY));

DOCUMENT(relation_side,
	("application", TEXT, application),
	("name", TEXT, name),
	("role", ENUM(relation_role), role));

DOCUMENT(relation_doc,
	("id", INT, id),
	("life", ENUM(life), life),
	("scope", ENUM(relation_scope), scope),
	("interface", TEXT, interface),
	("endpoints", LIST, endpoints), /* of relation_side */
	("via", TEXT, via, OMIT_EMPTY), /* CIDRs, with commas between */
	("model-uuid", TEXT, model_uuid, OMIT_EMPTY)); /* of the other side, if that is another's */

DOCUMENT(relation_unit_doc,
	("relation", INT, relation),
	("unit", TEXT, unit),
	("application", TEXT, application),
	("state", ENUM(relation_unit_state), state),
	("principal", TEXT, principal, OMIT_EMPTY),
	("version", INT, version),
	("data", STORED, data));

DOCUMENT(appdata_doc,
	("relation", INT, relation),
	("application", TEXT, application),
	("version", INT, version),
	("data", STORED, data));

DOCUMENT(data_doc, ("data", STORED, data));

DOCUMENT(secret_hook,
	("kind", ENUM(secret_event), kind),
	("secret", TEXT, secret),
	("label", TEXT, label),
	("revision", INT, revision),
	("serial", INT, serial));

DOCUMENT(secret_doc, ("due", LIST, due)); /* of secret_hook */

/* Here and in a container's, the work is a text, since an agent must name what it cannot do. */
DOCUMENT(storage_doc,
	("name", TEXT, name),
	("kind", TEXT, kind),
	("provider", TEXT, provider),
	("token", TEXT, token),
	("step", TEXT, step), /* for storage_step_parse */
	("location", TEXT, location),
	("unit", TEXT, unit, OMIT_EMPTY),
	("serial", INT, serial),
	("size", INT, size),
	("read-only", BOOL, read_only),
	("made", BOOL, made),
	("done", BOOL, done));

DOCUMENT(attachment_doc,
	("storage", TEXT, storage),
	("storage-kind", TEXT, kind),
	("location", TEXT, location),
	("life", ENUM(life), life),
	("ready", BOOL, ready),
	("early", BOOL, early, OMIT_EMPTY));

DOCUMENT(container_doc,
	("id", INT, id),
	("name", TEXT, name),
	("token", TEXT, token),
	("instance-id", TEXT, instance_id, OMIT_EMPTY),
	("address", TEXT, address, OMIT_EMPTY),
	("serial", INT, serial),
	("job", TEXT, job, OMIT_EMPTY), /* for container_job_parse */
	("charm-profile", OBJECT, charm_profile),
	("nics", LIST, nics), /* see cloud/nic.h */
	("password", TEXT, password, OMIT_EMPTY), /* this and the rest, for a create */
	("base", TEXT, base, OMIT_EMPTY),
	("constraints", OBJECT, constraints),
	("model-config", OBJECT, model_config));

DOCUMENT(task_doc,
	("id", INT, id),
	("operation", INT, operation),
	("unit", TEXT, unit, OMIT_EMPTY),
	("command", TEXT, command, OMIT_EMPTY), /* a command has this and the next two */
	("user", TEXT, user, OMIT_EMPTY),
	("timeout-ms", INT, timeout, OMIT_EMPTY),
	("action", TEXT, action, OMIT_EMPTY), /* an action has this and the next */
	("parameters", STORED, parameters),
	("parallel", BOOL, parallel),
	("group", TEXT, group),
	("state", ENUM(task_state), state));

/* clang-format on */
