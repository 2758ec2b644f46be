/* For the tests of spaces and of bindings: the words of a cloud and of agents, put in by hand. */
#pragma once

#include "model/machine/machine.h"
#include "model/network/address.h"
#include "model/network/machine_spaces.h"
#include "model_rig.h"

#define PARKED "the call would wait for ever"

static inline struct txn open_store(void)
{
	expect_ok(store_begin(rig.store, e));
	return (struct txn){ rig.store, a, .random = random_system() };
}

static inline const struct row *newest_machine(struct txn *tx, const char *name)
{
	return sql_row(tx, "SELECT * FROM machine WHERE name = ? ORDER BY id DESC", name);
}

/* Its agent calls in. The addresses are separated by spaces. */
static inline void machine_reports(const char *name, const char *addresses)
{
	struct txn tx = open_store();
	const struct row *machine = newest_machine(&tx, name);

	addresses_record_provider(&tx, row_id(machine), strings_split(a, addresses, " "));
	machine_called_in(&tx, machine, "3.6.101", "host");
	expect_ok(txn_ok(&tx, e) && store_commit(rig.store, e));
}

/* The spaces that its cloud, or its host, is asked for. */
static inline const char *needs_of(const char *name)
{
	struct txn tx = open_store();
	struct spaces needed = machine_spaces_needed(&tx, a, newest_machine(&tx, name));

	store_abandon(rig.store);
	return strings_join(a, spaces_names(a, needed), " ");
}

#define expect_needs(machine, spaces) assert_string_equal(needs_of(machine), spaces)

static inline json_t *bindings(const char *application)
{
	json_t *shown = geas_json(arena_printf(a, "show-application %s", application));

	return at(at(shown, application), "endpoint-bindings");
}

static inline void answer_listing(struct subnet *subnets, size_t count, const char *error)
{
	struct cloud_job *job = rig.listing;

	assert_non_null(job);
	rig.listing = NULL;
	job->subnets = (struct subnets){ subnets, count };
	job->ok = !error || err_set(&job->error, ERR_UNREACHABLE, "%s", error);
	engine_cloud_done(rig.engine, job);
	rig_settle();
}

/* The spaces db and web, and the charm ./site. */
static inline void add_spaces(void)
{
	geas("add-space db 10.1.0.0/24");
	geas("add-space web 10.2.0.0/24");
	put_charm("site",
		  "provides: {http: http}\nrequires: {sql: sql}\nextra-bindings: {admin: }");
}

static inline void add_model_with_spaces(void)
{
	geas("add-model net system");
	add_spaces();
}
