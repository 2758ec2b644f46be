#include "cloud/image/add.h"

#include <fcntl.h>
#include <sys/stat.h>

#include "base/digest.h"
#include "base/file.h"
#include "cloud/image/oci.h"
#include "cloud/image/store.h"
#include "cloud/image/unpack.h"

int image_spool(const char *store, struct err *e)
{
	int fd = open(store, O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);

	if (fd < 0)
		err_errno(e, "cannot make a file in %s", store);
	return fd;
}

/* What the store would know the input by, found without unpacking it. */
static const char *find_mark(struct arena *a, struct image_input input, struct err *e)
{
	struct oci_image image;
	struct stat info;

	if (fstat(input.fd, &info) == 0 && S_ISDIR(info.st_mode)) {
		if (!oci_is_layout(input.fd))
			return err_null(
				e, ERR_NOT_VALID,
				"it is a directory, and not an OCI layout; make a tarball of a"
				" root file system with `tar -C DIRECTORY -cf FILE .`");
		return oci_choose(a, input.fd, input.tag, &image, e) ? image.digest : NULL;
	}

	const char *sha256 = input.sha256 ?: sha256_fd(a, input.fd, e);
	if (!sha256 || !input.tag)
		return sha256;

	const char *tagged = arena_printf(a, "%s:%s", sha256, input.tag);
	return sha256_hex(a, tagged, strlen(tagged));
}

static bool unpack_and_commit(struct arena *a, const char *store, struct image_naming naming,
			      struct image_input input, struct image *image, struct err *e)
{
	SCOPED(arena_free) struct arena while_unpacking = { 0 };
	const struct draft *draft = image_draft_new(&while_unpacking, store, e);
	json_t *facts = draft ? unpack_image(a, draft, input.fd, input.tag, e) : NULL;

	if (!facts)
		return false;
	if (!json_get_text(facts, "digest"))
		json_put_text(facts, "digest", naming.mark);
	json_put_text(facts, "source", input.source);
	return image_store_commit(a, draft, naming, facts, image, e);
}

bool image_add(struct arena *a, const char *store, const char *base, struct image_input input,
	       struct image *image, bool *is_new, struct err *e)
{
	struct image_naming naming = { base, find_mark(a, input, e), input.yields };

	if (!naming.mark)
		return false;
	*is_new = !image_store_reuse(a, store, naming, image, e);
	return !*is_new ||
	       (e->code == ERR_NOT_FOUND && unpack_and_commit(a, store, naming, input, image, e));
}
