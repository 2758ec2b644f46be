-- A parked `wait` looks for a unit that a debug session holds, each time its model changes.
CREATE INDEX status_held ON status (model_id) WHERE instr(data, 'held by a debug session');
