// The overview, on which a TA takes a question to mark, or gives it back.
import { currentStop, reload, startBrowsing } from "../common/browsing.js";
import { enqueue } from "../common/queue.js";
import { post } from "../common/server.js";

async function saveClaim(button) {
  const { notebook, question } = button.dataset;
  const isTaking = button.value === "take";
  const claim = { kind: "claim", about: document.body.dataset.author, value: isTaking };
  await post("decide", { notebook, question }, claim);
  reload();
}

for (const button of document.querySelectorAll(".claim")) {
  button.onclick = () => enqueue(() => saveClaim(button));
}

startBrowsing({ t: () => currentStop()?.querySelector(".claim").click() });
