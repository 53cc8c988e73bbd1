/** Shows keys such as "Ctrl+Shift+Space" as a cap each. */
export function KeyCaps({ keys }: { keys: string }) {
  return (
    <span className="key-caps">
      {[...new Set(keys.split("+"))].map((key) => (
        <kbd key={key}>{key.trim()}</kbd>
      ))}
    </span>
  );
}
