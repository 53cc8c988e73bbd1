-- The store indexes a message itself. SQLite compiles a trigger anew for each entry, and few have text.
DROP TRIGGER messages_come_with_entries;

-- Automations fill the archive, which the list of chats must not have to read past.
DROP INDEX chats_as_listed;
CREATE INDEX chats_as_listed ON chats (archived, pinned, updated_ms);
