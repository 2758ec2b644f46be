/* Which image a base means, and where it comes from. */

#include "cloud/image_server.h"
#include "cloud/lxd/client.h"
#include "spec/constraints.h"
#include "spec/executable.h"

struct origin {
	const char *server; /* NULL if the image must be there already */
	const char *alias;
};

static struct origin origin_of(struct arena *a, const struct lxd *lxd,
			       const struct instance_request *request, const char *named)
{
	const json_t *config = request->model_config;
	const char *server = str_or(json_get_text(config, "image-metadata-url"), NULL);
	const char *usual = image_server_default(
		request->base, lxd->own_devices ? NULL : json_get_text(config, "image-stream"));

	if (lxd->own_devices)
		server = str_or(json_get_text(config, "container-image-metadata-url"), server);
	if (!server &&
	    json_get_bool(config, lxd->own_devices ? "container-image-metadata-defaults-disabled"
						   : "image-metadata-defaults-disabled"))
		return (struct origin){ 0 };
	if (named)
		return (struct origin){ server, named };
	if (usual)
		return (struct origin){ str_or(server, usual),
					image_server_alias(a, request->base) };
	return (struct origin){ 0 };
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
				 "simplestreams", "image_type", "container", "server",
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
static bool check_architecture(struct arena *a, const struct lxd *lxd, const char *fingerprint,
			       const char *wanted, struct err *e)
{
	const json_t *image = lxd_call(a, lxd, "GET", lxd_path(a, "images", fingerprint), NULL, e);
	const char *found = architecture_from_kernel(json_get_or(image, "architecture", ""));

	return image &&
	       (str_eq(found, wanted) ||
		err_set(e, ERR_NOT_VALID, "the image %.12s is for %s, and the machine is to be %s",
			fingerprint, found, wanted));
}

json_t *lxd_image_source(struct arena *a, const struct lxd *lxd,
			 const struct instance_request *request, struct err *e)
{
	const char *named = str_or(json_get_text(request->constraints, "image-id"),
				   str_or(json_get_text(request->model_config, "lxd-image"), NULL));
	const char *architecture = constraints_architecture(request->constraints);
	const char *name =
		str_or(named, arena_printf(a, "juju/%s/%s", request->base, architecture));
	const char *fingerprint = find_image(a, lxd, name, e);

	if (!fingerprint && e->code == ERR_NOT_FOUND) {
		struct origin origin = origin_of(a, lxd, request, named);

		/* An alias alone means the LXD host's architecture, as a container wants. */
		if (!named && !lxd->own_devices)
			origin.alias =
				arena_printf(a, "%s/%s", str_or(origin.alias, ""), architecture);
		if (origin.server)
			fingerprint = fetch_image(a, lxd, name, origin, e);
		else
			err_set(e, ERR_NOT_FOUND,
				"LXD at %s has no image \"%s\"; import it, or set lxd-image or"
				" %simage-metadata-url",
				lxd->label, name, lxd->own_devices ? "container-" : "");
	}
	if (!fingerprint || !check_architecture(a, lxd, fingerprint, architecture, e))
		return NULL;
	return json_keep(a, json_pack("{s:s, s:s}", "type", "image", "fingerprint", fingerprint));
}
