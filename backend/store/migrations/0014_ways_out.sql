-- The card that a private rule is for, and ends with. A rule with an empty project holds in all projects.
ALTER TABLE private_rules ADD COLUMN card TEXT NOT NULL DEFAULT '';

-- The commands of a confined run that left the sandbox, as JSON.
ALTER TABLE runs ADD COLUMN exits TEXT NOT NULL DEFAULT '';
