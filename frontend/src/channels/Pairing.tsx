import { useEffect, useState } from "react";
import { reveal } from "../app/format";
import { CopyButton } from "../app/IconButton";
import { attempt } from "../app/session";
import type { Channel, PairingCode } from "../gateway/protocol.gen";
import { OutsideLink } from "../host/OutsideLink";
import { Row } from "../settings/rows";
import { channels } from "./api";

/** Only this page ever has the code. It shows it for as long as the channel would take it. */
export function Pairing({ channel }: { channel: Channel }) {
  const { id, bot, link, accounts = [], pairingUntil, pairingSpoilt } = channel;
  const [made, setMade] = useState<PairingCode>();
  const [expired, setExpired] = useState(false);
  useEffect(() => {
    setExpired(false);
    const timer = made && setTimeout(() => setExpired(true), Date.parse(made.until) - Date.now());
    return () => clearTimeout(timer);
  }, [made]);

  if (made && !expired && made.until === pairingUntil) {
    const until = new Date(made.until).toLocaleTimeString([], { timeStyle: "short" });
    return (
      <Row
        label={<strong className="pairing-code">{made.code}</strong>}
        note={`Send this to ${reveal(bot)} in a private chat, before ${until}. Waiting for it…`}
      >
        <CopyButton label="Copy the code" text={() => made.code} />
        {link && (
          <OutsideLink href={link} className="button small bot-link">
            Go to the bot
          </OutsideLink>
        )}
      </Row>
    );
  }
  const ended = pairingSpoilt ? "Too many wrong codes were sent, which ended the last one." : "The code has expired.";
  return (
    <Row
      label={accounts.length > 0 ? "Another account" : "Nobody is paired yet"}
      note={
        pairingSpoilt || expired ? <span className="warning">{ended}</span> : "You pair one by sending the bot a code."
      }
    >
      <button
        type="button"
        className={`button small ${accounts.length > 0 ? "" : "primary"}`}
        onClick={() => attempt(() => channels.pair(id).then(setMade))}
      >
        Get a code
      </button>
    </Row>
  );
}
