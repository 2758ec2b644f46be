#include "cloud/image/oci.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/digest.h"
#include "base/file.h"
#include "cloud/image/inspect.h"
#include "spec/executable.h"

#define OCI_MAX_DOCUMENT_BYTES (4 * MIB)
/* Of indexes and manifests in one search, since indexes may list each other many times. */
#define OCI_MAX_DOCUMENTS 1000
#define TAG_ANNOTATION "org.opencontainers.image.ref.name"

struct search {
	struct arena *a;
	int layout;
	int documents;
	struct oci_image found;
	struct strings digests;   /* of the images for this host */
	struct strings platforms; /* of the others */
};

bool oci_is_layout(int layout)
{
	return faccessat(layout, "oci-layout", F_OK, 0) == 0;
}

static const char *digest_of(const json_t *descriptor, struct err *e)
{
	const char *digest = json_get_or(descriptor, "digest", "");
	const char *hex = str_after(digest, "sha256:");

	return hex && sha256_hex_valid(hex)
		       ? hex
		       : err_null(e, ERR_NOT_SUPPORTED, "the digest \"%s\" is not a SHA-256",
				  digest);
}

static int open_blob(int layout, const json_t *descriptor, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	const char *wanted = digest_of(descriptor, e);
	const char *path = wanted ? path_join(&a, "blobs/sha256", wanted) : NULL;
	int fd = path ? open_regular(layout, path, e) : -1;

	if (fd < 0)
		return -1;

	const char *found = sha256_fd(&a, fd, e);
	if (found && !str_eq(found, wanted))
		err_set(e, ERR_NOT_VALID, "%s is damaged: it does not match its digest", path);
	if (!str_eq(found, wanted))
		fd_close(&fd);
	return fd;
}

/* Closes the file. */
static json_t *read_document(struct arena *a, int file, const char *name, struct err *e)
{
	SCOPED(fd_close) int fd = file;
	size_t length = 0;

	if (fd < 0)
		return NULL;

	const char *text = fd_read_all(a, fd, OCI_MAX_DOCUMENT_BYTES, &length, e);
	const char *start = text ? str_skip_bom(text) : NULL;
	json_t *document = text ? json_parse(a, start, length - (size_t)(start - text), e) : NULL;
	if (!document)
		err_wrap(e, "%s", name);
	return document;
}

static json_t *read_blob(struct search *s, const json_t *descriptor, struct err *e)
{
	return read_document(s->a, open_blob(s->layout, descriptor, e),
			     json_get_text(descriptor, "digest"), e);
}

/* Of an index's platform or an image's configuration. What does not say may be for any host. */
static bool is_for_this_host(struct search *s, const json_t *platform)
{
	const char *os = str_or(json_get_text(platform, "os"), "linux");
	const char *architecture = architecture_from_kernel(
		str_or(json_get_text(platform, "architecture"), version_architecture()));
	const char *name = arena_printf(s->a, "%s/%s", os, architecture);

	if (str_eq(os, "linux") && str_eq(architecture, version_architecture()))
		return true;
	/* An attestation is listed as unknown. */
	if (!str_eq(os, "unknown"))
		strings_add_once(s->a, &s->platforms, name);
	return false;
}

static bool search_manifest(struct search *s, const char *digest, const json_t *manifest,
			    struct err *e)
{
	const json_t *descriptor = json_object_get(manifest, "config");
	const char *type = json_get_or(descriptor, "mediaType", "");

	/* A signature, or some other artifact. */
	if (!str_eq(type, "application/vnd.oci.image.config.v1+json") &&
	    !str_eq(type, "application/vnd.docker.container.image.v1+json"))
		return true;

	const json_t *config = read_blob(s, descriptor, e);
	if (config && is_for_this_host(s, config) && !strings_contain(s->digests, digest)) {
		strings_add(s->a, &s->digests, digest);
		s->found = (struct oci_image){ digest, json_object_get(manifest, "layers") };
	}
	return config != NULL;
}

static bool search_descriptor(struct search *s, const json_t *descriptor, struct err *e)
{
	/* A copy for one platform keeps the whole index, but not the other platforms' blobs. */
	if (!is_for_this_host(s, json_object_get(descriptor, "platform")))
		return true;
	if (++s->documents > OCI_MAX_DOCUMENTS)
		return err_set(e, ERR_NOT_VALID, "it lists more than %d manifests",
			       OCI_MAX_DOCUMENTS);

	const json_t *document = read_blob(s, descriptor, e);
	const json_t *children = json_object_get(document, "manifests");
	size_t before = s->digests.count;

	if (!children)
		return document && search_manifest(s, digest_of(descriptor, e), document, e);
	/* Of one image's variants for a platform, the first is meant. */
	JSON_EACH (child, children)
		if (s->digests.count == before && !search_descriptor(s, child, e))
			return false;
	return true;
}

bool oci_choose(struct arena *a, int layout, const char *tag, struct oci_image *image,
		struct err *e)
{
	const json_t *index =
		read_document(a, open_regular(layout, "index.json", e), "index.json", e);
	struct search s = { a, layout };
	struct strings tags = { 0 };

	if (!index)
		return false;
	JSON_EACH (descriptor, json_object_get(index, "manifests")) {
		const char *name =
			json_get_text(json_object_get(descriptor, "annotations"), TAG_ANNOTATION);

		if (name)
			strings_add_once(a, &tags, name);
		if ((!tag || str_eq(tag, name)) && !search_descriptor(&s, descriptor, e))
			return false;
	}

	const char *choices = str_or(strings_join(a, tags, ", "), "none");
	if (tag && !strings_contain(tags, tag))
		return err_set(e, ERR_NOT_VALID, "it has no tag \"%s\" (tags: %s)", tag, choices);
	if (s.digests.count > 1)
		return err_set(e, ERR_NOT_VALID,
			       "it holds %zu images; choose one as FILE:TAG (tags: %s)",
			       s.digests.count, choices);
	if (s.digests.count == 0 && s.platforms.count)
		return err_set(e, ERR_NOT_VALID, "it is for %s, and this host is linux/%s",
			       strings_join(a, s.platforms, ", "), version_architecture());
	*image = s.found;
	return json_array_size(image->layers) > 0 ||
	       err_set(e, ERR_NOT_VALID, "it holds no image with layers");
}

int oci_open_layer(int layout, const json_t *descriptor, struct err *e)
{
	const char *type = json_get_or(descriptor, "mediaType", "");

	if (strstr(type, ".tar") && !str_ends_with(type, "+encrypted"))
		return open_blob(layout, descriptor, e);
	err_set(e, ERR_NOT_SUPPORTED, "the type \"%s\" is not supported", type);
	return -1;
}
