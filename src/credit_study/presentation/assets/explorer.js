// Python has worked out every setting, so this only looks one up.
{
  const explorer = document.getElementById("explorer");
  const { steps, views } = JSON.parse(document.getElementById("explorer-data").textContent);
  const sliders = [...explorer.querySelectorAll("[type=range]")];
  const make = (tag, className, ...children) => {
    const element = Object.assign(document.createElement(tag), { className });
    element.append(...children);
    return element;
  };

  const drawBars = (bars) => {
    const chart = explorer.querySelector(".bars");
    if (chart.children.length !== 2 * bars.length) {
      chart.replaceChildren(...bars.flatMap(() => [make("span", ""), make("span", "bar", make("i", ""), make("span", ""))]));
    }
    const longest = Math.max(...bars.map(([, cost]) => cost)) || 1;
    chart.style.setProperty("--digits", Math.max(...bars.map(([, , written]) => written.length)));
    chart.querySelectorAll(".bar").forEach((bar, place) => {
      const [name, cost, written, chosen] = bars[place];
      bar.previousElementSibling.textContent = name;
      bar.classList.toggle("chosen", chosen);
      bar.style.setProperty("--share", cost / longest);
      bar.lastChild.textContent = written;
    });
  };

  const show = () => {
    sliders.forEach((slider, place) => {
      const step = steps[place][slider.value];
      slider.previousElementSibling.textContent = step;
      slider.setAttribute("aria-valuetext", step);
    });
    const pricing = explorer.querySelector("[name=pricing]:checked")?.value ?? Object.keys(views)[0];
    const view = views[pricing][sliders[0].valueAsNumber * steps[1].length + sliders[1].valueAsNumber];
    drawBars(view.bars);
    const figures = view.figures.map(([name, value]) => make("div", "", make("dt", "", name), make("dd", "", value)));
    explorer.querySelector("dl").replaceChildren(...figures);
    explorer.querySelector(".verdict").textContent = view.verdict;
  };

  explorer.addEventListener("input", show);
  addEventListener("pageshow", show); // after Back, a browser may have restored the sliders
  explorer.hidden = false;
  show();
}
