-- A reader hears of each latest revision after this one. NULL stands for the first. It keeps
-- earlier readers from hearing again of the revision that they are at.
ALTER TABLE secret_reader ADD COLUMN news_after INTEGER;
UPDATE secret_reader SET news_after = tracks;
