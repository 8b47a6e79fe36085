// A folded part whose content is made, and so read, only once it is opened.

import { h, useState } from "../dom.js";

export function Lazy({ summary, children }) {
  const [isOpen, setOpen] = useState(false);
  const ontoggle = ({ currentTarget }) => setOpen(currentTarget.open);
  return h("details", { ontoggle }, h("summary.dim", summary), isOpen && children);
}
