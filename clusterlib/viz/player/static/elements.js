// Makes the page's elements, and writes in them.

function make(tag, className, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), { className }, properties);
  element.append(...children);
  return element;
}

function menu(name, options, selectedIndex, onchange) {
  const select = make("select", "", { onchange, ariaLabel: name }, ...options.map((text) => new Option(text)));
  select.selectedIndex = selectedIndex;
  return make("label", "", {}, name, select);
}

// Setting textContent inserts a node, and then JupyterLab's :has() rules restyle every ancestor.
function write(element, text) {
  const node = element.firstChild ?? element.appendChild(new Text());
  if (node.data !== text) node.data = text;
}
