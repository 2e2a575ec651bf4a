import { faultOf } from "../lib/draw.js";

/** @param {MessageEvent<import("../types.js").DrawRecord>} event */
onmessage = ({ data }) => postMessage(faultOf(data));
