import { Component, type ReactNode } from "react";
import { MainWindow } from "../main/MainWindow";
import { Overlay } from "../overlay/Overlay";
import { SignInPage } from "../signin/SignInPage";
import { connect } from "./connection";
import { Notice } from "./Notice";
import { reasonOf, useSession } from "./session";

export function App() {
  const mode = useSession((session) => session.mode);
  const needsToken = useSession((session) => session.needsToken);
  const unreachable = useSession((session) => !session.status && (session.problem || "Connecting…"));
  if (needsToken) return <SignInPage />;
  if (unreachable) return <DeadEnd reason={unreachable} retry={() => connect()} />;
  return <Guard>{mode === "overlay" ? <Overlay /> : <MainWindow />}</Guard>;
}

function DeadEnd({ reason, retry }: { reason: string; retry: () => void }) {
  return (
    <main className="doorway">
      <Notice tone="error" action={{ label: "Try again", run: retry }}>
        {reason}
      </Notice>
    </main>
  );
}

/** Shows a fault in drawing, where React would leave a blank window. */
class Guard extends Component<{ children: ReactNode }, { fault?: string }> {
  state: { fault?: string } = {};

  static getDerivedStateFromError = (error: unknown) => ({ fault: reasonOf(error) });

  render() {
    if (this.state.fault === undefined) return this.props.children;
    const reason = `This page could not be shown (${this.state.fault}). Your chats are safe, and any run goes on.`;
    return <DeadEnd reason={reason} retry={() => location.reload()} />;
  }
}
