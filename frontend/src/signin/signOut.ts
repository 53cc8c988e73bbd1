import { attempt, gateway } from "../app/session";
import { forgetToken } from "../host/host";

export const signedOutMark = "#signed-out";

/** The page is loaded afresh, so that it holds nothing of the chats. */
export const signOut = () =>
  attempt(async () => {
    await gateway.signOut().finally(forgetToken);
    history.replaceState(null, "", signedOutMark);
    location.reload();
  });
