-- Where on its cloud a model's things are made; NULL for the default project.
ALTER TABLE model ADD COLUMN project TEXT;
ALTER TABLE cloud_resource ADD COLUMN project TEXT;

-- Earlier releases kept the setting, but used the default project.
UPDATE model SET config = json_remove(config, '$.project') WHERE config ->> 'project' != 'default';

-- A list of cloud/nic.h's. NULL until they are chosen; an empty one leaves the choice to the host.
ALTER TABLE container ADD COLUMN nics TEXT;
-- The command that added it gave it a unit with an endpoint in alpha.
ALTER TABLE container ADD COLUMN needs_alpha INTEGER NOT NULL DEFAULT 0;
