-- The guards for all projects get a setting of their own, apart from that of the servers.
INSERT OR REPLACE INTO settings (name, value)
SELECT 'guards', json_extract(value, '$.guards') FROM settings
WHERE name = 'servers' AND json_type(value, '$.guards') = 'array';

UPDATE settings SET value = json_remove(value, '$.guards') WHERE name = 'servers';
