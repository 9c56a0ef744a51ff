// Brings to life every player on the page that still shows its poster.

// Once for the page: a style that comes and goes with an output restyles the whole notebook.
if (window.clusterlibStyle !== STYLE) document.body.append(make("style", "", {}, (window.clusterlibStyle = STYLE)));

for (const root of document.querySelectorAll(".cl-player[data-runs]")) {
  const line = () => window.clusterlibLines?.get(root.dataset.address);
  root.ready = new Player(root, line).load(root.dataset.runs);
  delete root.dataset.runs;
}
