/* add-image, images and remove-image: this user's image store. No controller is asked. */

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "cli/command_list.h"
#include "cli/named_file.h"
#include "cli/render/table.h"
#include "cloud/image/add.h"
#include "cloud/image/store.h"
#include "jujudata/files.h"
#include "spec/os_base.h"
#include "spec/size.h"

#define SHORT_DIGEST 12
#define DATE_LENGTH 10

static const char *find_store(struct arena *a, struct err *e)
{
	const char *data = client_directory(a, e);

	return data ? path_join(a, data, IMAGE_STORE) : NULL;
}

static void sweep(struct invocation *in, const char *store)
{
	struct err e;

	if (!image_store_sweep(store, &e))
		output_warning(in, "cannot remove an unused image: %s", e.msg);
}

/* FILE, or else FILE:TAG. A tag may have colons too. */
static const char *split_tag(struct arena *a, const char *argument, const char **tag)
{
	for (const char *colon = strchr(argument, ':'); colon && !file_exists(argument);
	     colon = strchr(colon + 1, ':')) {
		const char *path = arena_strndup(a, argument, (size_t)(colon - argument));

		if (file_exists(path)) {
			*tag = str_or(colon + 1, NULL);
			return path;
		}
	}
	return argument;
}

/* An image is read twice, so what comes from a pipe is kept first. */
static bool spool_pipe(const char *store, int *fd, struct err *e)
{
	struct stat info;

	if (fstat(*fd, &info) == 0 && (S_ISREG(info.st_mode) || S_ISDIR(info.st_mode)))
		return true;
	if (!S_ISFIFO(info.st_mode))
		return err_set(e, ERR_NOT_VALID, "it is not a file, a directory or a pipe");

	SCOPED(fd_close) int source = *fd;
	ssize_t moved;

	*fd = image_spool(store, e);
	if (*fd < 0)
		return false;
	while ((moved = splice(source, NULL, *fd, NULL, MIB, 0)) > 0)
		continue;
	return moved == 0 || err_errno(e, "cannot copy it to %s", store);
}

static void warn_of_surprises(struct invocation *in, const struct image *image)
{
	if (image->true_base && !str_eq(image->true_base, image->base))
		output_warning(in, "the image's os-release says that it is %s, not %s",
			       image->true_base, image->base);
	if (!image->init)
		output_warning(in, "the image has no systemd, so no machine can boot from it;"
				   " \"geas pack\" can still build on it");
}

static bool add_image(struct invocation *in, struct err *e)
{
	struct arena *a = in->arena;
	const char *base = base_parse(a, in->args.items[0], e);
	const char *store = base ? find_store(a, e) : NULL;
	struct image_input input = { 0 };
	const char *path = split_tag(a, in->args.items[1], &input.tag);
	char absolute[PATH_MAX];

	if (!store || !named_file_check("open", path, e) || !image_store_prepare(store, e))
		return false;
	sweep(in, store);

	SCOPED(fd_close) int fd = open(path, O_RDONLY | O_NOCTTY | O_CLOEXEC);
	if (fd < 0)
		return err_errno(e, "cannot read %s", path);
	if (!spool_pipe(store, &fd, e))
		return err_wrap(e, "cannot add %s", path);
	input.fd = fd;
	input.source = realpath(path, absolute) ?: path;
	if (input.tag)
		input.source = arena_printf(a, "%s:%s", input.source, input.tag);

	struct image image;
	bool is_new = false;
	if (!image_add(a, store, base, input, &image, &is_new, e))
		return err_wrap(e, "cannot add %s", path);
	warn_of_surprises(in, &image);
	output_info(in, "%s image %.*s for %s", is_new ? "Added" : "Kept the stored", SHORT_DIGEST,
		    image.digest, base);
	sweep(in, store);
	return true;
}

static json_t *describe(struct arena *a, const struct stored_image *stored)
{
	const struct image *image = &stored->image;
	json_t *json = json_object();

	json_put_text(json, "base", image->base);
	json_put_nonempty(json, "true-base", image->true_base);
	json_put_text(json, "architecture", image->architecture);
	json_put_text(json, "digest", arena_printf(a, "sha256:%s", image->digest));
	json_put_int(json, "size", image->size);
	json_put_bool(json, "systemd", image->init != NULL);
	json_put_text(json, "source", image->source);
	json_put_text(json, "added", time_format_seconds(a, image->added));
	json_put_text(json, "path", image->root);
	json_put(json, "machines", json_from_strings(stored->holders));
	if (stored->replaced)
		json_put_bool(json, "replaced", true);
	return json;
}

static void add_row(struct arena *a, struct table *t, const struct stored_image *stored)
{
	const struct image *image = &stored->image;
	struct strings notes = { 0 };

	if (stored->replaced)
		strings_add(a, &notes, "replaced");
	if (image->true_base && !str_eq(image->true_base, image->base))
		strings_add(a, &notes, arena_printf(a, "really %s", image->true_base));
	if (!image->init)
		strings_add(a, &notes, "no systemd");
	table_row(t);
	table_cell(t, image->base);
	table_cellf(t, "%.*s", SHORT_DIGEST, image->digest);
	table_cell(t, size_display(a, mebibytes(image->size)));
	table_cellf(t, "%zu", stored->holders.count);
	table_cellf(t, "%.*s", DATE_LENGTH, time_format_seconds(a, image->added));
	table_cell(t, image->source);
	table_cell(t, strings_join(a, notes, ", "));
}

static bool images(struct invocation *in, struct err *e)
{
	struct arena *a = in->arena;
	const char *store = find_store(a, e);
	struct stored_images list;

	if (!store)
		return false;
	sweep(in, store);
	if (!image_store_list(a, store, &list, e))
		return false;
	if (output_is_structured(in)) {
		json_t *all = json_keep(a, json_array());

		for (size_t i = 0; i < list.count; i++)
			json_push(all, describe(a, &list.items[i]));
		output_value(in, all);
	} else if (list.count == 0) {
		output_info(in, "No images to display.");
	} else {
		struct table t = table_new(in, "Base|Digest|>Size|>Machines|Added|Source|Notes");

		for (size_t i = 0; i < list.count; i++)
			add_row(a, &t, &list.items[i]);
		table_print(&t);
	}
	return true;
}

static bool remove_image(struct invocation *in, struct err *e)
{
	const char *base = base_parse(in->arena, in->args.items[0], e);
	const char *store = base ? find_store(in->arena, e) : NULL;

	if (!store || !image_store_remove(store, base, e))
		return false;
	output_info(in, "Removed the image for %s", base);
	return image_store_sweep(store, e) || err_wrap(e, "its files remain");
}

const struct command cmd_add_image = {
	.name = "add-image",
	.usage = "<base> <file>[:<tag>]",
	.summary = "Store the OS image that machines of the system cloud use for a base.",
	.help = "The file is a root tarball (plain, gzip, xz, zstd or bzip2), LXD's unified\n"
		"tarball, a squashfs, or an OCI layout as a directory or a tar. A tag chooses\n"
		"among a layout's images. All of your local controllers share the store.\n"
		"\n"
		"If the base has an image already, new machines get the new one. The old one\n"
		"stays until its last machine is removed.\n"
		"\n"
		"    geas add-image ubuntu@24.04 ubuntu-24.04-server-cloudimg-amd64-root.tar.xz\n"
		"    geas add-image debian@12 ./layout:bookworm\n",
	.min_args = 2,
	.max_args = 2,
	.run = add_image,
};

const struct command cmd_images = {
	.name = "images",
	.aliases = "list-images",
	.summary = "List the OS images that are stored on this host.",
	.formats = "tabular json yaml",
	.run = images,
};

const struct command cmd_remove_image = {
	.name = "remove-image",
	.usage = "<base>",
	.summary = "Remove a base's OS image from this host.",
	.help = "It is refused while any machine, running or stopped, uses the image. The next\n"
		"machine of that base downloads the newest image.\n",
	.min_args = 1,
	.max_args = 1,
	.run = remove_image,
};
