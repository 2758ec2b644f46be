#include "agent/host/uninstall.h"

#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "agent/host/addresses.h"
#include "agent/host/uplink.h"
#include "base/process.h"
#include "base/retry.h"
#include "cloud/manual/manual.h"
#include "net/rpc_client.h"
#include "proto/calls.h"

#define REPORT_TRIES 20

static bool remove_files(struct arena *a, const struct mark *mark, struct err *e)
{
	const char *remover = MANUAL_REMOVER;
	const char *argv[] = { "/bin/sh", remover, manual_mark_format(a, mark), "keep-running",
			       NULL };

	return process_run(a, argv, remover, e) != NULL;
}

static bool report(const struct agent_identity *identity, const struct err *failure, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	const struct api_endpoint endpoint = addresses_endpoint(identity);
	json_t *outcome = ENCODE(uninstall_report, .uninstalled = !failure,
				 .error = failure ? failure->msg : NULL);
	const struct rpc_request login = uplink_login(&a, identity, outcome);

	struct rpc_client *client = rpc_client_open(&endpoint, MINUTE, e);
	bool heard = client && rpc_client_call(client, &a, &login, e);
	rpc_client_close(client);
	return heard;
}

int uninstall_agent(const struct agent_identity *identity, const char *token)
{
	SCOPED(arena_free) struct arena a = { 0 };
	const struct mark mark = { identity->controller_uuid, identity->model_uuid, token };
	pid_t supervisor = getppid();
	struct err failure = { 0 }, e = { 0 };

	if (!remove_files(&a, &mark, &failure)) {
		fprintf(stderr, "ERROR %s\n", failure.msg);
		report(identity, &failure, &e);
		return EXIT_FAILURE;
	}
	struct retry retry = { SECOND, MINUTE, .most_tries = REPORT_TRIES };
	/* Unauthorized: it heard us, and its answer was lost. */
	while (!report(identity, NULL, &e) && e.code != ERR_UNAUTHORIZED && retry_pause(&retry))
		continue;
	if (supervisor > 1 && getppid() == supervisor)
		kill(supervisor, SIGTERM);
	return EXIT_SUCCESS;
}
