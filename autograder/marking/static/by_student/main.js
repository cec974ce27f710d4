// The page that shows all of one student's work.
import { currentStop, main, startBrowsing, stops } from "../common/browsing.js";
import { byId } from "../common/dom.js";
import { turnPictures } from "../common/pictures.js";
import { stepStudent } from "./choosing.js";

function openOrCloseAll() {
  const isAnyClosed = stops.some((stop) => !stop.open);
  for (const stop of stops) stop.open = isAnyClosed;
}

startBrowsing({
  e: openOrCloseAll,
  t: () => turnPictures(currentStop() ?? main),
  "/": () => byId("search").focus(),
  w: () => byId("student").focus(),
  ArrowRight: () => stepStudent(1),
  ArrowLeft: () => stepStudent(-1),
});
