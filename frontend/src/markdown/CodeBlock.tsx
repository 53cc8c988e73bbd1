import { useState } from "react";
import { copyText } from "../host/host";

export function CodeBlock({ code, language }: { code: string; language?: string }) {
  const [label, setLabel] = useState("Copy");
  const copy = async () => {
    setLabel((await copyText(code)) ? "Copied" : "Could not copy");
    setTimeout(() => setLabel("Copy"), 1500);
  };
  return (
    <figure className="code">
      <figcaption>
        <span>{language}</span>
        <button type="button" className="link" onClick={copy}>
          {label}
        </button>
      </figcaption>
      <pre>{code}</pre>
    </figure>
  );
}
