package store

import (
	"fmt"

	"gorm.io/gorm"

	"osagent/backend/protocol"
)

// salvaged ends each chat before its first lost entry, since a log with a gap would be a wrong
// history. A chat that then ends within a run is closed as interrupted when it is next read.
// One whose own row is lost goes on in a scratch folder, with its reads confined and no
// memory, since a stranger may have begun it.
func salvaged(tx *gorm.DB) (string, error) {
	var guard string
	var chats struct{ Whole, Cut, Lost int }
	err := tx.Raw("SELECT sql FROM sqlite_schema WHERE name = 'entries_go_only_with_their_chat'").Scan(&guard).Error
	if err == nil {
		err = tx.Exec(`DROP TRIGGER entries_go_only_with_their_chat;
			DELETE FROM entries WHERE id IN (SELECT id FROM (SELECT id, seq, row_number() OVER (PARTITION BY chat_id ORDER BY seq) AS place FROM entries) WHERE seq != place);
			` + guard + `;
			INSERT INTO chats (id, title, workspace, confine_reads, memory_of, origin, state, last_seq, created_ms, updated_ms)
			SELECT chat_id, 'Recovered chat', '', true, '` + protocol.NoMemory + `', 'recovered', 'idle', -1, min(time_ms), max(time_ms)
			FROM entries WHERE chat_id NOT IN (SELECT id FROM chats) GROUP BY chat_id`).Error
	}
	const kept = "(SELECT count(*) FROM entries WHERE chat_id = chats.id)"
	if err == nil {
		err = tx.Raw(`SELECT count(*) FILTER (WHERE kept >= last_seq) AS whole, count(*) FILTER (WHERE kept BETWEEN 1 AND last_seq - 1) AS cut,
			count(*) FILTER (WHERE kept = 0) AS lost FROM (SELECT last_seq, ` + kept + ` AS kept FROM chats WHERE last_seq != 0)`).Scan(&chats).Error
	}
	if err == nil { // the search is made anew, without what a branch has replaced
		err = tx.Exec(`UPDATE chats SET last_seq = ` + kept + `, state = coalesce((
				SELECT CASE kind WHEN 'run_ended' THEN 'idle' WHEN 'question' THEN 'waiting' ELSE 'running' END
				FROM entries WHERE chat_id = chats.id ORDER BY seq DESC LIMIT 1), 'idle')
			WHERE last_seq != ` + kept + `;
			DELETE FROM message_index;
			INSERT INTO message_index (rowid, text) SELECT id, substr(data ->> 'text', 1, 100000) || '  ' FROM entries
			WHERE kind IN ('user', 'reply') AND json_valid(data) AND data ->> 'text' != '' AND id NOT IN (SELECT replaced.id FROM entries branch JOIN entries replaced
				ON replaced.chat_id = branch.chat_id AND replaced.seq > branch.parent AND replaced.seq < branch.seq WHERE branch.parent != branch.seq - 1)`).Error
	}
	return fmt.Sprintf("All that could be read was carried over (chats: %d whole, %d cut short, %d lost). Check your automations and grants.", chats.Whole, chats.Cut, chats.Lost), err
}
