// What the page was written with.

import { modelOf } from "ui/model.js";

export const { report, posture, headline, coverage, approval } = JSON.parse(document.getElementById("data").textContent);
export const model = modelOf(report);
