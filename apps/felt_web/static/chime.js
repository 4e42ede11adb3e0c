// The sound of one's turn.
import { preference } from "./identity.js";

let audio = null;

/** Safari lets sound begin only during a tap or a keystroke, and stops it again when the phone sleeps. */
function wake() {
  if (!preference("sound")) return;
  audio ??= new AudioContext();
  if (audio.state !== "running") audio.resume();
}

export function prepareChime() {
  for (const gesture of ["click", "keydown", "change"]) document.addEventListener(gesture, wake);
}

export function chime() {
  if (!audio || !preference("sound")) return;
  const tone = new OscillatorNode(audio, { frequency: 660 });
  const volume = new GainNode(audio, { gain: 0.15 });
  volume.gain.exponentialRampToValueAtTime(0.001, audio.currentTime + 0.35);
  tone.connect(volume).connect(audio.destination);
  tone.start();
  tone.stop(audio.currentTime + 0.35);
}
