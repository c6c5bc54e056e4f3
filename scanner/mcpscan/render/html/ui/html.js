// Templates. A value put into one becomes a text node or an attribute, and is never parsed as markup.

import htm from "htm";
import { h } from "preact";

export const html = htm.bind(h);
