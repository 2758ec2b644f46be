/* A zone is a member of a cluster, or else the one server. */

#include "cloud/lxd/client.h"
#include "cloud/zones.h"
#include "spec/constraints.h"
#include "spec/executable.h"

#define INSTANCES "/instances"

/* As LXD's own scheduler would judge. */
static bool takes_new(const json_t *member, const struct instance_request *request)
{
	const char *scheduling =
		json_get_text(json_object_get(member, "config"), "scheduler.instance");

	return str_eq(json_get_text(member, "status"), "Online") &&
	       str_eq(str_or(scheduling, "all"), "all") &&
	       str_eq(architecture_from_kernel(json_get_or(member, "architecture", "")),
		      constraints_architecture(request->constraints));
}

static const char *best_zone(struct arena *a, const struct lxd_server *server,
			     const struct instance_request *request)
{
	struct zones zones = { 0 };

	for (size_t i = 0; i < server->zones.count; i++) {
		const json_t *member = json_array_get(server->members, i);
		struct zone zone = { server->zones.items[i] };

		zone.room = !member || takes_new(member, request) ? ZONE_UNLIMITED : 0;
		ARENA_PUSH(a, zones.items, zones.count, zone);
	}

	struct strings ranked = zones_rank(a, request, zones);
	return ranked.count ? ranked.items[0] : NULL;
}

/* A restricted project may forbid the choice, or confine it to some members. */
static bool may_choose(struct arena *a, const struct lxd *lxd)
{
	const char *path = lxd_path(a, "projects", str_or(lxd->cloud->project, "default"));
	struct err hidden;
	const json_t *project = lxd_call(a, lxd, "GET", path, NULL, &hidden);

	return project &&
	       !str_eq(json_get_text(json_object_get(project, "config"), "restricted"), "true");
}

const char *lxd_launch_path(struct arena *a, const struct lxd *lxd,
			    const struct instance_request *request, struct err *e)
{
	const char *placement = str_or(request->placement, NULL);
	bool is_asked =
		placement || json_array_size(json_object_get(request->constraints, "zones"));
	struct lxd_server server;

	/* A container on a machine is in its host's zone. */
	if (lxd->own_devices)
		return INSTANCES;
	if (!lxd_describe_server(a, lxd, &server, e))
		return NULL;
	if (!is_asked && (!server.members || !may_choose(a, lxd)))
		return INSTANCES;

	const char *zone = placement ? str_after(placement, "zone=") ?: placement
				     : best_zone(a, &server, request);
	const char *known = strings_join(a, server.zones, ", ");
	if (zone && strings_contain(server.zones, zone))
		return lxd_path_on(a, INSTANCES, server.members ? zone : NULL);
	if (placement)
		return err_null(e, ERR_NOT_VALID,
				"LXD has no placement \"%s\"; use zone=MEMBER, with one of: %s",
				placement, known);
	return err_null(e, ERR_NOT_VALID, "the constraint zones names none of LXD's: %s", known);
}
