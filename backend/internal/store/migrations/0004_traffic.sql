-- Kept by backend/internal/traffic. It has one row, and no part of any message.
CREATE TABLE traffic (
  id             INTEGER PRIMARY KEY CHECK (id = 1),
  requests       INTEGER NOT NULL,
  failed         INTEGER NOT NULL,
  sent_bytes     INTEGER NOT NULL,
  received_bytes INTEGER NOT NULL,
  last           TEXT NOT NULL -- JSON: a protocol.Exchange
) STRICT;
