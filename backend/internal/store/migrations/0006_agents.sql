ALTER TABLE chats ADD COLUMN agent TEXT NOT NULL DEFAULT '';

-- Whose memory a chat, a fact or a line belongs to: '' for the shared one, an agent's name, or '-' for nobody's.
ALTER TABLE chats ADD COLUMN memory_of TEXT NOT NULL DEFAULT '';
ALTER TABLE facts ADD COLUMN memory_of TEXT NOT NULL DEFAULT '';
ALTER TABLE memory_lines ADD COLUMN memory_of TEXT NOT NULL DEFAULT '';
