-- What a machine's image says that it is, where the cloud has looked. Only status shows it: rules
-- go by the base that was asked for, which is known before the instance is made.
ALTER TABLE machine ADD COLUMN image_base TEXT;
