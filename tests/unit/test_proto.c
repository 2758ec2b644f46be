/* The field tables of src/proto. Both sides share them, so only a literal can notice a changed key.
 */
#include "expect.h"
#include "model/machine/capability.h"
#include "proto/calls.h"
#include "proto/secrets.h"

#define SAMPLE(name, text)                               \
	{                                                \
		name##_fields, sizeof(struct name), text \
	}

/* Each has every key of its table. */
static const struct sample {
	const struct field *fields;
	size_t size;
	const char *text;
} samples[] = {
	SAMPLE(push, "{'seq':1,'full':false,'more':true,'set':{'a':{}},'remove':['b']}"),
	SAMPLE(machine_doc,
	       "{'name':'0','life':'dead','address':'a','hostname':'b','zone':'c','base':'d',"
	       "'model-name':'e','model-uuid':'f','model-config':{'g':1.5},'host-keys':[],"
	       "'awaiting-profile':true,'dismissed':true,'api-addresses':['h'],'join-as':2}"),
	SAMPLE(upgrade_doc, "{'attempt':1,'version':'a','sha256':'b','size':2,'patience-ms':3}"),
	SAMPLE(workload_status, "{'status':'active','message':'\\'\\n','units':{}}"),
	SAMPLE(opened_port, "{'endpoint':'','protocol':'icmp','from':-1,'to':0}"),
	SAMPLE(unit_doc,
	       "{'id':1,'name':'a/0','application':'a','life':'dying','revision':2,'principal':'b/0',"
	       "'force-charm':'undo','resolved':{'serial':0,'retry':false,'kill':'c'},"
	       "'workload':{'status':'d','message':''},'ports':[]}"),
	SAMPLE(application_doc, "{'name':'a','life':'alive','leader':'a/0','term':1,"
				"'leader-settings':{},'leader-settings-version':0}"),
	SAMPLE(bind_address, "{'value':'a','cidr':'b','device':'c','mac-address':'d'}"),
	SAMPLE(network_doc, "{'digest':'a','public-address':'b','bindings':{},'spaces':{}}"),
	SAMPLE(resource_file, "{'sha256':'a','size':1,'filename':'b'}"),
	SAMPLE(edition_doc,
	       "{'id':1,'charm-url':'a','charm-sha256':'b','charm-size':2,"
	       "'original-sha256':'f','original-size':3,'config':{'c':null},"
	       "'trust':false,'endpoints':['d'],'resources':{},'resources-digest':'e'}"),
	SAMPLE(relation_side, "{'application':'a','name':'b','role':'requirer'}"),
	SAMPLE(relation_doc,
	       "{'id':0,'life':'alive','scope':'container','interface':'a','endpoints':[],"
	       "'via':'b','model-uuid':'c'}"),
	SAMPLE(relation_unit_doc,
	       "{'relation':0,'unit':'a/0','application':'a','state':'departing',"
	       "'principal':'b/0','version':1,'data':{'c':'d'}}"),
	SAMPLE(appdata_doc, "{'relation':1,'application':'a','version':0,'data':{}}"),
	SAMPLE(data_doc, "{'data':{'a':'b'}}"),
	SAMPLE(secret_hook,
	       "{'kind':'secret-rotate','secret':'a','label':'','revision':0,'serial':1}"),
	SAMPLE(secret_doc, "{'due':[]}"),
	SAMPLE(storage_doc,
	       "{'name':'a/0','kind':'b','provider':'c','token':'d','step':'e','location':'',"
	       "'unit':'f/0','serial':1,'size':0,'read-only':false,'made':true,'done':false}"),
	SAMPLE(attachment_doc, "{'storage':'a/0','storage-kind':'b','location':'c','life':'alive',"
			       "'ready':false,'early':true}"),
	SAMPLE(container_doc,
	       "{'id':1,'name':'a','token':'b','instance-id':'c','address':'d','serial':0,'job':'e',"
	       "'charm-profile':{'f':1},'nics':[{}],'password':'g','base':'h','constraints':{},"
	       "'model-config':{'i':1}}"),
	SAMPLE(task_doc,
	       "{'id':1,'operation':2,'unit':'a/0','command':'b','user':'c','timeout-ms':3,"
	       "'action':'d','parameters':{},'parallel':false,'group':'','state':'aborting'}"),

	SAMPLE(network_interface,
	       "{'ip-addresses':['a'],'mac-address':'b','gateway':'c','networks':{'a':'d'},"
	       "'secondary':['a'],'type':'bond','mtu':1,'parent':'e','down':true}"),
	SAMPLE(interfaces_report, "{'interfaces':{}}"),
	SAMPLE(disk_label, "{'name':'a/0','kind':'b','provider':'c','size':0,'location':'d'}"),
	SAMPLE(hello, "{'version':'a','hostname':'b','capabilities':['c'],'interfaces':{},"
		      "'inventory':{'units':{'d/0':{}},'containers':{},'storage':{'e':{}}}}"),
	SAMPLE(lease_grant, "{'lease-ms':1,'next-ms':2}"),
	SAMPLE(acknowledgement, "{'seq':1}"),
	SAMPLE(uninstall_report, "{'uninstalled':false,'uninstall-error':'a'}"),
	SAMPLE(uninstall_order, "{'uninstall':'a'}"),
	SAMPLE(host_keys_report, "{'keys':[]}"),
	SAMPLE(log_line, "{'tag':'a','ts':'b','sev':'c','mod':'d','loc':'','msg':'e'}"),
	SAMPLE(log_batch, "{'records':[],'source':1,'serial':2}"),
	SAMPLE(unit_call, "{'unit':'a/0','term':1,'version':'b','settings':{},'attachment':2}"),
	SAMPLE(relation_call, "{'unit':'a/0','relation':0,'of':'a/1'}"),
	SAMPLE(agent_status_report,
	       "{'unit':'a/0','status':'error','message':'b','waiting-for':'c','hook':'d',"
	       "'hook-relation':{'id':0,'unit':'e/0'},'last-error':'f','attempts':1,"
	       "'retry-in-ms':2,'resolved':3}"),
	SAMPLE(workload_report, "{'unit':'a/0','status':'b','message':'','term':1,"
				"'application':true,'only-if-unset':true}"),
	SAMPLE(relation_writes, "{'id':0,'unit-data':{'a':''},'application-data':{}}"),
	SAMPLE(hook_commit, "{'unit':'a/0','term':1,'token':'b','relations':[1],'secrets':[2],"
			    "'ports':[],'add-storage':{'c':1},'state':{}}"),
	SAMPLE(goal_state, "{'units':{'a/0':{}},'relations':{}}"),
	SAMPLE(payload,
	       "{'unit':'a/0','class':'b','id':'','type':'c','status':'d','labels':['e']}"),
	SAMPLE(task_report, "{'id':1,'status':'aborted','message':'a','serial':2,'results':{}}"),
	SAMPLE(storage_report, "{'storage':'a/0','serial':1,'error':'b','code':'c'}"),
	SAMPLE(container_result,
	       "{'error':'a','code':'b','instance-id':'c','hostname':'d','address':'','hardware':'e',"
	       "'nics':[],'stopped':true,'charm-profile':{},'needs-install':true}"),
	SAMPLE(container_report, "{'id':1,'serial':2,'result':{}}"),
	SAMPLE(upgrade_success, "{'version':'a'}"),
	SAMPLE(upgrade_failure, "{'attempt':1,'error':'a','undone':false}"),

	SAMPLE(secret_request,
	       "{'verb':'grant','id':'a','label':'b','description':'c','rotation':'d','expire':'e',"
	       "'owner':'f','uri':'g','content':{},'refresh':true,'peek':true,'revision':1,"
	       "'relation':0,'application':'h','unit':'h/0'}"),
	SAMPLE(secret_call, "{'unit':'a/0','term':0,'pending':[],'request':{}}"),
	SAMPLE(secret_response, "{'content':{'a':'b'},'info':{},'ids':['c'],'write':{'d':1},"
				"'as-leader':true,'labels':[]}"),
};

static const char *written(json_t *value)
{
	return json_text(a, json_keep(a, value));
}

TEST(each_table_keeps_the_released_keys_in_both_directions)
{
	EACH_ROW (sample, samples) {
		json_t *sent = json(sample->text);
		void *decoded = arena_alloc(a, sample->size);

		for (const struct field *field = sample->fields; field->key; field++)
			expect_ok(
				json_object_get(sent, field->key) ||
				err_set(e, ERR_INTERNAL, "%s lacks %s", sample->text, field->key));
		expect_ok(fields_decode(a, sent, sample->fields, decoded, e));
		assert_string_equal(written(fields_encode(json_object(), sample->fields, decoded)),
				    json_text(a, sent));
		assert_string_equal(written(fields_freeze(sample->fields, decoded)),
				    json_text(a, sent));
	}
}

TEST(what_is_empty_is_left_out_only_where_the_table_says)
{
	expect_json(json_keep(a, ENCODE(unit_doc, .principal = "", .resolved.serial = 1)),
		    "{'id':0,'name':'','application':'','revision':0,"
		    "'workload':{'status':'','message':''}}");
	expect_json(json_keep(a, ENCODE(hook_commit, .unit = "a/0", .ports = { json("[]") })),
		    "{'unit':'a/0','ports':[]}");
	assert_string_equal(written(FREEZE(data_doc, .data.text = NULL)), "{}");
}

TEST(stored_text_is_copied_and_other_text_is_repaired)
{
	struct appdata_doc doc = { .application = "a\xff", .data.text = "{\"k\":\"v\"}" };
	const char *wanted = "{'relation':0,'application':'a?','version':0,'data':{'k':'v'}}";

	assert_string_equal(written(FREEZE_STRUCT(appdata_doc, &doc)), json_text(a, json(wanted)));
	assert_string_equal(written(ENCODE_STRUCT(appdata_doc, &doc)), json_text(a, json(wanted)));
}

TEST(an_agent_reads_past_what_it_does_not_understand)
{
	struct unit_doc doc = DECODE(
		unit_doc, json("{'id':'x','name':7,'life':'hibernating','ports':{},'principal':'',"
			       "'resolved':null,'revision':3,'novel':1}"));

	assert_int_equal(doc.id, 0);
	assert_string_equal(doc.name, "");
	assert_int_equal(doc.life, LIFE_NONE);
	assert_null(doc.ports.items);
	assert_null(doc.principal);
	assert_false(doc.has_resolved);
	assert_string_equal(doc.workload.status, "");
	assert_int_equal(doc.edition, 3);
	assert_true(DECODE(unit_doc, json("{'resolved':{}}")).has_resolved);
}

TEST(the_controller_names_a_bad_field)
{
	static const struct {
		const char *sent, *error;
	} rows[] = {
		{ "{'unit':'a/0','status':'asleep'}", "invalid status \"asleep\"" },
		{ "{'unit':'a/0','status':1}", "\"status\" must be a string" },
		{ "{'unit':'a/0','status':'idle','hook-relation':1}", "must be an object" },
		{ "{'unit':'a/0','status':'idle','hook-relation':{'id':'1'}}",
		  "\"hook-relation\": \"id\" must be an integer" },
	};
	struct agent_status_report report;

	EACH_ROW (row, rows)
		expect_refused(
			fields_decode(a, json(row->sent), agent_status_report_fields, &report, e),
			row->error);
}

TEST(the_agent_has_each_capability_that_the_controller_knows)
{
	struct strings known = { 0 };

	for (const struct capability *row = capabilities_known(); row->name; row++)
		strings_add(a, &known, row->name);
	expect_strings(agent_capabilities(), strings_join(a, known, " "));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		CASE(each_table_keeps_the_released_keys_in_both_directions),
		CASE(what_is_empty_is_left_out_only_where_the_table_says),
		CASE(stored_text_is_copied_and_other_text_is_repaired),
		CASE(an_agent_reads_past_what_it_does_not_understand),
		CASE(the_controller_names_a_bad_field),
		CASE(the_agent_has_each_capability_that_the_controller_knows),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
