// Opens, searches and filters the cases. Without it the report is still whole.
import { keepAddress } from "./address.js";
import { copyOnClick } from "./copying.js";
import { unfoldWhenNeeded } from "./list.js";
import { mendLinksToNights } from "./nights.js";

document.body.classList.add("live");
mendLinksToNights(document.body);
document.addEventListener("unfolded", ({ target }) => mendLinksToNights(target));
document.addEventListener("click", copyOnClick);
unfoldWhenNeeded();
keepAddress();
