// What the page was written with.

import { modelOf } from "ui/model.js";

const embedded = document.getElementById("data").textContent;

export const { report, posture, headline, coverage, approval } = JSON.parse(embedded);
export const model = modelOf(report);
