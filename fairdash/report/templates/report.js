const figures = [...document.querySelectorAll("figure")];

function save(figure, format) {
  const options = { format, filename: figure.dataset.name, scale: format === "png" ? 3 : 1 };
  return Plotly.downloadImage(figure.querySelector(".chart"), options);
}

for (const figure of figures) {
  const chart = figure.querySelector(".chart");
  const { data, layout } = JSON.parse(chart.dataset.figure);
  // The paper's width, fixed, so that printing needs no second drawing.
  const size = { width: 680, height: chart.clientHeight };
  const font = { family: getComputedStyle(document.body).fontFamily, size: 11, color: "#1c2430" };
  Plotly.newPlot(chart, data, { font, ...layout, ...size }, { displayModeBar: false });
  for (const button of figure.querySelectorAll("button")) {
    button.onclick = () => save(figure, button.dataset.format);
  }
}

document.getElementById("print").onclick = () => window.print();
document.getElementById("save-all")?.addEventListener("click", async () => {
  for (const figure of figures) await save(figure, "png");
});
