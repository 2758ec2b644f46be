#include "agent/host/addresses.h"

#include <pthread.h>

#include "agent/host/logs.h"
#include "base/file.h"
#include "spec/names.h"
#include "spec/settings/model_keys.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

struct api_endpoint addresses_endpoint(const struct agent_identity *identity)
{
	pthread_mutex_lock(&lock);
	struct api_endpoint endpoint = { identity->api_addresses, identity->ca_cert,
					 identity->model_uuid };
	pthread_mutex_unlock(&lock);
	return endpoint;
}

bool addresses_fetch(struct arena *a, const struct agent_identity *identity,
		     struct http_fetch request, struct http_reply *reply, struct err *e)
{
	struct api_endpoint endpoint = addresses_endpoint(identity);

	request.url = arena_printf(a, "/model/%s/%s", identity->model_uuid, request.url);
	request.user = tag_format(a, TAG_MACHINE, identity->machine);
	request.password = identity->password;
	return http_fetch_api(a, &endpoint, &request, reply, e);
}

static bool keep_downloading(void *stopping, UNUSED int64_t done, UNUSED int64_t total)
{
	return !*(atomic_bool *)stopping;
}

bool addresses_download(const struct agent_identity *identity, const char *url, int fd,
			int64_t size, atomic_bool *stopping, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	struct http_fetch request = {
		.url = url,
		.reply_fd = &fd,
		.reply_limit = size,
		.receiving = keep_downloading,
		.context = stopping,
	};
	return addresses_fetch(&a, identity, request, &(struct http_reply){ 0 }, e);
}

bool addresses_follow(struct arena *keeper, struct agent_identity *identity,
		      const struct machine_doc *machine)
{
	SCOPED(arena_free) struct arena a = { 0 };
	struct strings given = json_to_strings(&a, machine->api_addresses.items);
	const char *text = strings_join(&a, given, " ");
	struct err e;

	if (given.count == 0 || str_eq(text, strings_join(&a, identity->api_addresses, " ")))
		return false;
	pthread_mutex_lock(&lock);
	identity->api_addresses = strings_split(keeper, text, " ");
	pthread_mutex_unlock(&lock);

	const char *conf = agent_conf_format(&a, identity);
	if (!file_replace(agent_conf_path(&a, tag_format(&a, TAG_MACHINE, identity->machine)), conf,
			  strlen(conf), 0600, SURVIVES_POWER_LOSS, &e))
		log_write(LOG_WARNING, AGENT_MODULE, "saving the controller's addresses: %s",
			  e.msg);
	return true;
}

void addresses_note_servers(const struct machine_doc *machine)
{
	SCOPED(arena_free) struct arena a = { 0 };
	const char *conf = agent_conf_path(&a, tag_format(&a, TAG_MACHINE, machine->name));
	const char *path = path_join(&a, path_parent(&a, conf), AGENT_SERVERS);
	const char *text = strings_join(&a, model_servers(&a, machine->model_config), "\n");
	struct err e;

	if (!str_eq(text, str_or(file_read(&a, path, MIB, NULL, &e), "")) &&
	    !file_replace(path, text, strlen(text), 0600, SURVIVES_CRASH, &e))
		log_write(LOG_WARNING, AGENT_MODULE, "saving the model's proxies: %s", e.msg);
}
