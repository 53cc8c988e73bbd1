package apikeys

// Claim makes a new chat a key's own.
func (b Book) Claim(key int, chat string) error {
	return b.DB.Exec("INSERT INTO api_chats (chat_id, key_id) VALUES (?, ?)", chat, key).Error
}

// Owns reports whether a key made a chat.
func (b Book) Owns(key int, chat string) (owns bool, err error) {
	err = b.DB.Raw("SELECT count(*) > 0 FROM api_chats WHERE key_id = ? AND chat_id = ?", key, chat).Scan(&owns).Error
	return owns, err
}

// Unfinished returns the chats of a key that are working or waiting, as far as their rows say.
func (b Book) Unfinished(key int) (chats []string, err error) {
	err = b.DB.Raw("SELECT id FROM api_chats JOIN chats ON id = chat_id WHERE key_id = ? AND state != 'idle'", key).Scan(&chats).Error
	return chats, err
}

// Thread is the place in a chat that a Chat Completions client has read up to.
type Thread struct {
	Chat string
	Seq  int
}

// SaveThread notes the digest of the messages that the client now holds.
func (b Book) SaveThread(digest string, at Thread) error {
	return b.DB.Exec("UPDATE api_chats SET thread = ?, seq = ? WHERE chat_id = ?", digest, at.Seq, at.Chat).Error
}

// FindThread returns a key's latest thread with this digest, or one without a Chat.
func (b Book) FindThread(key int, digest string) (at Thread, err error) {
	err = b.DB.Raw("SELECT chat_id AS chat, seq FROM api_chats WHERE key_id = ? AND thread = ? ORDER BY rowid DESC LIMIT 1", key, digest).Scan(&at).Error
	return at, err
}
