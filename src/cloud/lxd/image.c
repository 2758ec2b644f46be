/* Which image a base means, and where it comes from. */

#include "cloud/image_server.h"
#include "cloud/lxd/client.h"
#include "spec/constraints.h"
#include "spec/executable.h"

/* Incus reads neither of Canonical's servers. */
#define INCUS_IMAGES "https://images.linuxcontainers.org"

struct origin {
	const char *server; /* NULL if the image must be there already */
	const char *alias;
	const char *type;
};

/* Containers on machines have settings of their own. */
static const char *setting_name(struct arena *a, const struct lxd *lxd, const char *name)
{
	return arena_printf(a, "%s%s", lxd->own_devices ? "container-" : "", name);
}

static const char *stream_of(struct arena *a, const struct lxd *lxd, const json_t *config)
{
	return json_get_text(config, setting_name(a, lxd, "image-stream"));
}

static const char *alias_of(struct arena *a, const struct lxd *lxd, bool is_incus,
			    const struct instance_request *request)
{
	const char *release = str_after(request->base, "ubuntu@");
	const char *alias = is_incus && release ? arena_printf(a, "ubuntu/%s/cloud", release)
						: image_server_alias(a, request->base);

	/* An alias alone means the LXD host's architecture, as a container wants. */
	if (lxd->own_devices)
		return alias;
	return arena_printf(a, "%s/%s", alias, constraints_architecture(request->constraints));
}

static struct origin origin_of(struct arena *a, const struct lxd *lxd, bool is_incus,
			       const struct instance_request *request, const char *named)
{
	const json_t *config = request->model_config;
	const char *server =
		str_or(json_get_text(config, setting_name(a, lxd, "image-metadata-url")),
		       str_or(json_get_text(config, "image-metadata-url"), NULL));
	const char *usual = image_server_default(request->base, stream_of(a, lxd, config));
	const char *type = lxd_instance_type(request);

	if (named)
		return (struct origin){ server, named, type };
	if (!server &&
	    !json_get_bool(config, setting_name(a, lxd, "image-metadata-defaults-disabled")))
		server = is_incus ? INCUS_IMAGES : usual;
	return (struct origin){ usual ? server : NULL, alias_of(a, lxd, is_incus, request), type };
}

/* Under which LXD keeps a base's image, so that no other stream or type is taken for it. */
static const char *local_name(struct arena *a, const struct lxd *lxd,
			      const struct instance_request *request)
{
	bool is_daily = str_eq(stream_of(a, lxd, request->model_config), "daily");
	bool is_virtual = !str_eq(lxd_instance_type(request), "container");

	return arena_printf(a, "juju/%s/%s%s%s", request->base,
			    constraints_architecture(request->constraints),
			    is_virtual ? "/virtual-machine" : "", is_daily ? "/daily" : "");
}

/* The fingerprint of an image that the server has, by its alias or its fingerprint; or NULL. */
static const char *find_image(struct arena *a, const struct lxd *lxd, const char *name,
			      struct err *e)
{
	const json_t *alias = lxd_call(a, lxd, "GET", lxd_path(a, "images/aliases", name), NULL, e);

	if (alias)
		return json_get_or(alias, "target", "");
	if (e->code != ERR_NOT_FOUND || name[strspn(name, "0123456789abcdef")])
		return NULL;
	return json_get_text(lxd_call(a, lxd, "GET", lxd_path(a, "images", name), NULL, e),
			     "fingerprint");
}

/*
 * A create that had to download would exist for minutes with no instance to show for it, and so
 * could outlive a destroy that found nothing.
 */
static const char *fetch_image(struct arena *a, const struct lxd *lxd, const char *name,
			       struct origin origin, struct err *e)
{
	json_t *body = json_pack("{s:b, s:{s:s, s:s, s:s, s:s, s:s, s:s}}", "auto_update", true,
				 "source", "type", "image", "mode", "pull", "protocol",
				 "simplestreams", "image_type", origin.type, "server",
				 origin.server, "alias", origin.alias);
	const json_t *ended = lxd_call(a, lxd, "POST", "/images", body, e);
	const char *fingerprint = json_get_text(json_object_get(ended, "metadata"), "fingerprint");

	if (!fingerprint) {
		err_wrap(e, "cannot fetch image \"%s\" from %s", origin.alias, origin.server);
		return NULL;
	}
	/* It only spares the next fetch, and another machine may have made it meanwhile. */
	lxd_call(a, lxd, "POST", "/images/aliases",
		 json_pack("{s:s, s:s}", "name", name, "target", fingerprint), e);
	return fingerprint;
}

/* The image decides the instance's architecture, and the agent's binary is chosen already. */
static bool check_image(struct arena *a, const struct lxd *lxd, const char *fingerprint,
			const struct instance_request *request, struct err *e)
{
	const json_t *image = lxd_call(a, lxd, "GET", lxd_path(a, "images", fingerprint), NULL, e);
	const char *found = architecture_from_kernel(json_get_or(image, "architecture", ""));
	const char *wanted = constraints_architecture(request->constraints);
	const char *type = json_get_or(image, "type", "container");

	if (!image)
		return false;
	if (!str_eq(found, wanted))
		return err_set(e, ERR_NOT_VALID,
			       "the image %.12s is for %s, and the machine is to be %s",
			       fingerprint, found, wanted);
	return str_eq(type, lxd_instance_type(request)) ||
	       err_set(e, ERR_NOT_VALID,
		       "the image %.12s is for a %s, and the machine is to be a %s", fingerprint,
		       type, lxd_instance_type(request));
}

static const char *obtain_image(struct arena *a, const struct lxd *lxd,
				const struct instance_request *request, struct err *e)
{
	const char *named = str_or(json_get_text(request->constraints, "image-id"),
				   str_or(json_get_text(request->model_config, "lxd-image"), NULL));
	const char *name = str_or(named, local_name(a, lxd, request));
	const char *fingerprint = find_image(a, lxd, name, e);
	struct lxd_server server;

	if (fingerprint || e->code != ERR_NOT_FOUND || !lxd_describe_server(a, lxd, &server, e))
		return fingerprint;

	struct origin origin = origin_of(a, lxd, server.is_incus, request, named);
	if (origin.server)
		return fetch_image(a, lxd, name, origin, e);
	return err_null(e, ERR_NOT_FOUND,
			"LXD at %s has no image \"%s\"%s; import it, or set lxd-image or %s",
			lxd->label, name,
			lxd->cloud->project ? arena_printf(a, " in project %s", lxd->cloud->project)
					    : "",
			setting_name(a, lxd, "image-metadata-url"));
}

json_t *lxd_image_source(struct arena *a, const struct lxd *lxd,
			 const struct instance_request *request, struct err *e)
{
	const char *fingerprint = obtain_image(a, lxd, request, e);

	if (!fingerprint || !check_image(a, lxd, fingerprint, request, e))
		return NULL;
	return json_keep(a, json_pack("{s:s, s:s}", "type", "image", "fingerprint", fingerprint));
}
