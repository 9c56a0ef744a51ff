// Brings to life every player on the page that still shows its poster.

for (const root of document.querySelectorAll(".cl-player[data-runs]")) {
  const line = () => window.clusterlibLines?.get(root.dataset.address);
  root.ready = new Player(root, line).load(root.dataset.runs);
  delete root.dataset.runs;
}
