// What a scan could not read or could not tell.

import { html } from "ui/html.js";
import { Badge, Place } from "ui/parts.js";

export const WARNING_COLUMNS = {
  Kind: (warning) => html`<${Badge} tone="doubt">${warning.code}<//>`,
  Warning: (warning) => warning.message,
  Where: (warning) => html`<${Place} of=${warning} />`,
};
