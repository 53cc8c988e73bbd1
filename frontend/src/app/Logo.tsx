import icon from "../../../assets/icons/icon.svg?inline";

export function Logo({ size }: { size: number }) {
  return <img className="logo" src={icon} alt="" width={size} height={size} draggable={false} />;
}
