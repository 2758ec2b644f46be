-- Each finds the first few of a queue that may be long.
CREATE INDEX task_of_unit ON task (unit_id) WHERE completed IS NULL AND unit_id IS NOT NULL;
CREATE INDEX task_in_a_queue ON task (machine_id, execution_group)
	WHERE completed IS NULL AND unit_id IS NULL AND (execution_group != '' OR NOT parallel);
CREATE INDEX task_in_no_queue ON task (machine_id)
	WHERE completed IS NULL AND unit_id IS NULL AND execution_group = '' AND parallel;
CREATE INDEX task_unfinished_by_operation ON task (operation_id) WHERE completed IS NULL;
CREATE INDEX operation_by_age ON operation (model_id, enqueued);
