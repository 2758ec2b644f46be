#include "agent/host/charms.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "agent/host/addresses.h"
#include "agent/host/charm_dir.h"
#include "agent/host/layout.h"
#include "base/digest.h"
#include "base/file.h"
#include "base/retry.h"

#define DOWNLOAD_PATH CHARM_CACHE_DIR "/download"
/* A hook waits out a controller's restart, as its other tools do. */
#define RESOURCE_PATIENCE (10 * MINUTE)

struct charm_job {
	uv_work_t work;
	STAILQ_ENTRY(charm_job) link;
	struct charms *charms;
	struct arena arena;
	struct charm_request request;
	/* For a resource. */
	const char *resource_path;
	struct context_waiter waiter;

	bool succeeded;
	struct err failure;
};

struct blob {
	const char *sha256;
	int64_t size;
};

static struct blob requested_blob(const struct charm_job *job)
{
	return (struct blob){ job->request.sha256, job->request.size };
}

static bool download(struct charm_job *job, struct blob blob, struct err *e)
{
	const char *url = path_join(&job->arena, "blobs", blob.sha256);
	SCOPED(fd_close)
	int fd = open(DOWNLOAD_PATH, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0644);
	if (fd < 0)
		return err_errno(e, "cannot write %s", DOWNLOAD_PATH);

	return addresses_download(job->charms->identity, url, fd, blob.size, &job->charms->stopping,
				  e);
}

static bool verify(struct charm_job *job, struct blob blob, const char *path, struct err *e)
{
	const char *sha256 = sha256_file(&job->arena, path, e);
	if (!sha256)
		return false;
	return str_eq(sha256, blob.sha256) ||
	       err_set(e, ERR_NOT_VALID, "its SHA-256 is %s, not %s", sha256, blob.sha256);
}

static bool fetch(struct charm_job *job, struct blob blob, const char *path, struct err *e)
{
	/* The cache is never synced, so a copy is checked each time it is used. */
	if (verify(job, blob, path, e))
		return true;
	if (!download(job, blob, e) || !verify(job, blob, DOWNLOAD_PATH, e))
		return false;
	return rename(DOWNLOAD_PATH, path) == 0 || err_errno(e, "cannot write %s", path);
}

/* Its path in the cache, or NULL. */
static const char *fetch_archive(struct charm_job *job, struct blob blob, struct err *e)
{
	if (!sha256_hex_valid(blob.sha256))
		return err_null(e, ERR_NOT_VALID, "charm %s has no SHA-256", job->request.url);

	const char *archive = path_join(&job->arena, CHARM_CACHE_DIR, blob.sha256);
	if (fetch(job, blob, archive, e))
		return archive;
	err_wrap(e, "downloading %s", job->request.url);
	return NULL;
}

/* What a unit's directory holds: UNIT_MANIFEST. */
struct manifest {
	const char *sha256;     /* of a whole archive */
	struct strings touched; /* where a patch has made the directory differ from that */
	struct strings paths;
};

static bool load_manifest(struct arena *a, const char *unit, struct manifest *manifest,
			  struct err *e)
{
	json_t *saved = NULL;
	if (!unit_file_load(a, unit, UNIT_MANIFEST, &saved, e))
		return false;
	*manifest = (struct manifest){ json_get_text(saved, "sha256"),
				       json_to_strings(a, json_object_get(saved, "touched")),
				       json_to_strings(a, json_object_get(saved, "paths")) };
	return true;
}

static bool save_manifest(const char *unit, const struct manifest *manifest, struct err *e)
{
	SCOPED(json_release) json_t *saved = json_object();
	json_put_text(saved, "sha256", manifest->sha256);
	if (manifest->touched.count)
		json_put(saved, "touched", json_from_strings(manifest->touched));
	json_put(saved, "paths", json_from_strings(manifest->paths));
	return unit_file_save(unit, UNIT_MANIFEST, saved, e);
}

static bool cannot_unpack(const struct charm_job *job, struct err *e)
{
	return err_wrap(e, "unpacking %s", job->request.url);
}

static bool install_whole(struct charm_job *job, struct blob blob, struct manifest *manifest,
			  struct err *e)
{
	struct arena *a = &job->arena;
	const char *archive = fetch_archive(job, blob, e);
	if (!archive)
		return false;
	*manifest = (struct manifest){ blob.sha256, .paths = manifest->paths };
	return charm_dir_update(a, unit_path(a, job->request.unit, UNIT_CHARM), archive,
				job->request.url, &manifest->paths, e) ||
	       cannot_unpack(job, e);
}

static bool contains_all(struct strings list, struct strings items)
{
	STRINGS_EACH (item, items)
		if (!strings_contain(list, item))
			return false;
	return true;
}

static bool install_patch(struct charm_job *job, struct manifest *manifest, struct err *e)
{
	struct arena *a = &job->arena;
	const struct charm_request *request = &job->request;
	struct blob original = { request->original_sha256, request->original_size };
	const char *archive = fetch_archive(job, requested_blob(job), e);
	struct charm_patch patch;
	if (!archive || !(charm_patch_read(a, archive, &patch, e) || cannot_unpack(job, e)))
		return false;

	struct strings touched = { 0 };
	STRINGS_EACH (path, patch.written)
		strings_add(a, &touched, path);
	STRINGS_EACH (path, patch.removed)
		strings_add(a, &touched, path);

	/* After a rollback, say, the patch would leave some of a later one's changes in place. */
	bool suffices = !request->resumes && str_eq(manifest->sha256, original.sha256) &&
			contains_all(touched, manifest->touched);
	if (!suffices && !install_whole(job, original, manifest, e))
		return false;
	manifest->touched = touched;
	return charm_dir_patch(a, unit_path(a, request->unit, UNIT_CHARM), archive, &patch,
			       request->url, &manifest->paths, e) ||
	       cannot_unpack(job, e);
}

static bool prepare(struct charm_job *job, struct err *e)
{
	const char *unit = job->request.unit;
	struct manifest manifest;
	if (!layout_prepare_unit(unit, e) || !load_manifest(&job->arena, unit, &manifest, e))
		return cannot_unpack(job, e);

	bool installed = job->request.original_sha256
				 ? install_patch(job, &manifest, e)
				 : install_whole(job, requested_blob(job), &manifest, e);
	return installed && (save_manifest(unit, &manifest, e) || cannot_unpack(job, e));
}

/* Never the unit's own directory, which is missing only if the unit has been removed. */
static bool make_resource_directory(struct charm_job *job, struct err *e)
{
	const char *directory = path_parent(&job->arena, job->resource_path);

	mkdir(path_parent(&job->arena, directory), 0755);
	unlink(directory); /* a file of this name gives way */
	return mkdir(directory, 0755) == 0 || errno == EEXIST ||
	       err_errno(e, "cannot make %s", directory);
}

/*
 * Juju keeps a resource one directory higher, without its name. Both paths are the same file, and
 * the hook is told of Juju's, unless that is the directory of a resource.
 */
static void link_at_jujus_path(struct charm_job *job)
{
	struct arena *a = &job->arena;
	const char *resources = path_parent(a, path_parent(a, job->resource_path));
	const char *path = path_join(a, resources, path_base(job->resource_path));

	unlink(path);
	if (link(job->resource_path, path) == 0)
		job->resource_path = path;
}

static bool fetch_resource(struct charm_job *job, struct err *e)
{
	struct retry retry = { SECOND, SECOND, .deadline = clock_steady() + RESOURCE_PATIENCE };

	while (!make_resource_directory(job, e) ||
	       !fetch(job, requested_blob(job), job->resource_path, e)) {
		bool passing = e->code == ERR_UNREACHABLE || e->code == ERR_TIMEOUT ||
			       e->code == ERR_TRY_AGAIN;

		unlink(DOWNLOAD_PATH);
		if (!passing || job->charms->stopping || !retry_pause(&retry))
			return err_wrap(e, "could not download resource \"%s\"", job->request.url);
	}
	link_at_jujus_path(job);
	return true;
}

static void on_worker(uv_work_t *work)
{
	struct charm_job *job = work->data;
	if (!job->charms->stopping)
		job->succeeded =
			(job->resource_path ? fetch_resource : prepare)(job, &job->failure);
}

static void on_done(uv_work_t *work, int status);

static void start_first(struct charms *charms)
{
	struct charm_job *job = STAILQ_FIRST(&charms->jobs);
	if (job)
		uv_queue_work(charms->loop, &job->work, on_worker, on_done);
}

static void on_done(uv_work_t *work, UNUSED int status)
{
	struct charm_job *job = work->data;
	struct charms *charms = job->charms;
	STAILQ_REMOVE_HEAD(&charms->jobs, link);
	start_first(charms);

	if (!charms->stopping && job->resource_path) {
		json_t *response = json_keep(&job->arena, json_object());

		json_put_text(response, "path", job->resource_path);
		job->waiter.done(job->waiter.context, job->succeeded ? response : NULL,
				 &job->failure);
	} else if (!charms->stopping) {
		/* After a failure the core tries again, and the archive may serve then. */
		if (job->succeeded)
			charms_prune(charms);
		agent_charm_ready(charms->core, job->request.unit,
				  job->succeeded ? NULL : &job->failure);
	}
	arena_free(&job->arena);
	free(job);
}

static struct charm_job *new_job(struct charms *charms, const struct charm_request *request)
{
	struct charm_job *job = xalloc(sizeof *job);
	job->work.data = job;
	job->charms = charms;
	job->request = (struct charm_request){
		.unit = arena_strdup(&job->arena, request->unit),
		.url = arena_strdup(&job->arena, request->url),
		.sha256 = arena_strdup(&job->arena, request->sha256),
		.size = request->size,
		.original_sha256 = arena_strdup(&job->arena, request->original_sha256),
		.original_size = request->original_size,
		.resumes = request->resumes,
	};
	return job;
}

static void enqueue(struct charms *charms, struct charm_job *job)
{
	bool idle = STAILQ_EMPTY(&charms->jobs);
	STAILQ_INSERT_TAIL(&charms->jobs, job, link);
	if (idle)
		start_first(charms);
}

void charms_prepare(struct charms *charms, const struct charm_request *request)
{
	enqueue(charms, new_job(charms, request));
}

void charms_fetch_resource(struct charms *charms, const char *unit, const char *name,
			   const json_t *resource, struct context_waiter waiter)
{
	struct resource_file file = DECODE(resource_file, resource);
	struct charm_request request = { unit, name, file.sha256, file.size };
	struct charm_job *job = new_job(charms, &request);

	job->resource_path =
		arena_printf(&job->arena, "%s/%s/%s", unit_path(&job->arena, unit, UNIT_RESOURCES),
			     name, file.filename);
	job->waiter = waiter;
	enqueue(charms, job);
}

void charms_prune(struct charms *charms)
{
	SCOPED(arena_free) struct arena a = { 0 };
	struct err ignored;
	struct strings cached;
	if (!STAILQ_EMPTY(&charms->jobs) || !dir_list(&a, CHARM_CACHE_DIR, &cached, &ignored))
		return;

	struct strings units = layout_units(&a);
	struct strings installed = { 0 };
	STRINGS_EACH (unit, units) {
		json_t *manifest = NULL;
		if (unit_file_load(&a, unit, UNIT_MANIFEST, &manifest, &ignored))
			strings_add(&a, &installed, json_get_or(manifest, "sha256", ""));
	}
	STRINGS_EACH (file, cached)
		if (!strings_contain(installed, file))
			unlink(path_join(&a, CHARM_CACHE_DIR, file));
}

void charms_complete_installed(void)
{
	SCOPED(arena_free) struct arena a = { 0 };

	STRINGS_EACH (unit, layout_units(&a)) {
		json_t *state = NULL;
		struct err e;

		if (!layout_prepare_unit(unit, &e))
			log_write(LOG_ERROR, AGENT_MODULE, "the files of %s: %s", unit, e.msg);
		/* The core reports a state that cannot be read, and finishes an unpacking. */
		if (!unit_file_load(&a, unit, UNIT_STATE, &state, &e) ||
		    json_get_bool(state, "unpacking"))
			continue;

		const char *url = json_get_text(state, "charm-url");
		if (url && !charm_dir_ensure_url(unit_path(&a, unit, UNIT_CHARM), url, &e))
			log_write(LOG_ERROR, AGENT_MODULE, "the charm of %s: %s", unit, e.msg);
	}
}
