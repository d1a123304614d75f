/* Draws each <figure class="chart"> from the JSON inside it. charts/shapes.py declares the kinds. */
"use strict";
(() => {
  const SYMBOLS = { cloud: "circle", first: "circle", second: "diamond", third: "triangle", fourth: "roundRect",
    fifth: "emptyCircle", reference: "rect",
    winner: "path://M12 0l3.5 7.9 8.5.9-6.4 5.8 1.8 8.4-7.4-4.3-7.4 4.3 1.8-8.4L0 8.8l8.5-.9z" };
  const SIZES = { cloud: 6, reference: 11, winner: 19 };
  const BAR_ROLES = ["first", "second", "third", "fourth", "fifth", "winner", "reference", "cloud", "sixth"];
  const LABEL_LINE_PX = 13;
  const drawn = new Map();

  const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
  const ramp = () => [1, 2, 3, 4, 5].map((step) => colour(`ramp-${step}`));
  const exact = (value) => value.toLocaleString("en", { maximumSignificantDigits: 6 });
  const brief = (value) => value.toLocaleString("en",
    { maximumSignificantDigits: 4, notation: Math.abs(value) >= 1e5 ? "compact" : "standard" });
  const valueOn = (scale, value) => (scale.labels.length ? scale.labels[value] : exact(value));

  // Elements, not markup, so that a name stays text.
  function tip(...lines) {
    const box = document.createElement("div");
    for (const line of lines.filter(Boolean)) box.appendChild(document.createElement("div")).textContent = line;
    return box;
  }

  function axis(scale) {
    const isCategory = scale.labels.length > 0;
    // Whole decades would leave much of a logarithmic axis empty.
    const snug = scale.is_logarithmic && { min: ({ min }) => min / 1.5, max: ({ max }) => max * 1.5 };
    const ends = snug && { showMinLabel: false, showMaxLabel: false };
    return {
      ...snug,
      type: isCategory ? "category" : scale.is_logarithmic ? "log" : "value",
      data: isCategory ? scale.labels : undefined,
      name: scale.title,
      minInterval: scale.is_whole ? 1 : undefined,
      nameTextStyle: { color: colour("muted") },
      axisLabel: { color: colour("muted"), hideOverlap: true, formatter: isCategory ? undefined : brief, ...ends },
      axisLine: { lineStyle: { color: colour("rule-strong") }, onZero: false },
      axisTick: { show: false },
      splitLine: { lineStyle: { color: colour("rule") } },
    };
  }

  // Over a narrow range, powers of ten would leave a logarithmic axis with one label or none.
  function logBase(chart, place) {
    const values = chart.series.flatMap(({ points }) => points.map((point) => point[place]));
    return Math.max(...values) < 300 * Math.min(...values) ? 2 : 10;
  }

  const frame = (chart, fitted) => ({
    grid: { left: 4, right: 16, top: 34, bottom: 4, outerBoundsMode: "same", outerBoundsContain: "all" },
    xAxis: { ...axis(chart.x), nameLocation: "middle", nameGap: 28, scale: fitted },
    yAxis: { ...axis(chart.y), scale: fitted, nameTextStyle: { color: colour("muted"), align: "left" } },
  });

  function series({ name, role, points, style }) {
    return {
      name,
      type: { dots: "scatter", bars: "bar" }[style] ?? "line",
      step: style === "steps" && "start",
      data: points,
      encode: { x: 0, y: 1 },
      symbol: style === "line" ? "none" : SYMBOLS[role],
      symbolSize: SIZES[role] ?? 8,
      barMaxWidth: 44,
      color: colour(`series-${role}`),
      itemStyle: { opacity: role === "cloud" ? 0.55 : 0.95 },
      lineStyle: { width: 1.5 },
      z: { cloud: 1, reference: style === "line" ? 1 : 4, winner: 5 }[role] ?? 3,
    };
  }

  const KINDS = {
    plot: (chart, { grid, xAxis, yAxis } = frame(chart, !chart.series.some(({ style }) => style === "bars"))) => ({
      grid,
      xAxis: { ...xAxis, logBase: logBase(chart, 0) },
      yAxis: { ...yAxis, logBase: logBase(chart, 1) },
      legend: { show: chart.series.length > 1, data: chart.series.map(({ name }) => name).filter(Boolean),
        top: 0, left: 0, padding: 2, itemWidth: 13, itemHeight: 11, itemGap: 10,
        textStyle: { color: colour("ink") } },
      series: chart.series.map(series),
      describe: ({ value: [x, y, name, note] }) =>
        tip(name, `${chart.x.title}: ${valueOn(chart.x, x)}`, `${chart.y.title}: ${exact(y)}`, note),
    }),

    bars(chart) {
      const { grid, xAxis, yAxis } = frame(chart, false);
      const markLine = { silent: true, symbol: "none", label: { show: false }, data: [{ yAxis: chart.level }],
        lineStyle: { color: colour("ink"), type: "dashed" } };
      return {
        grid: { ...grid, top: 50 },
        xAxis: { ...xAxis, name: "", axisLabel: { ...xAxis.axisLabel, interval: 0, width: 70, overflow: "break" } },
        yAxis: { ...yAxis, ...(chart.is_stacked && { max: 100 }), ...(chart.y.is_logarithmic && { logBase: 2 }) },
        legend: { type: "scroll", data: chart.series.map(([name]) => name), top: 0, left: 0, padding: 2, itemWidth: 13,
          itemHeight: 11, itemGap: 10, textStyle: { color: colour("ink") }, pageTextStyle: { color: colour("muted") } },
        series: chart.series.map(([name, data], place) => ({ name, data, type: "bar", stack: chart.is_stacked && "all",
          barGap: "8%", barCategoryGap: "24%", barMaxWidth: chart.is_stacked ? 64 : 30,
          color: colour(`series-${BAR_ROLES[place % BAR_ROLES.length]}`),
          ...(place === 0 && chart.level !== null && { markLine }) })),
        describe: ({ seriesName, name, value }) => tip(name, seriesName, `${chart.y.title}: ${brief(value)}`),
      };
    },

    parallel(chart) {
      const last = chart.scales.length - 1;
      const order = chart.lines.map(([, values]) => values[last]).sort((a, b) => a - b);
      const colours = ramp().reverse();
      const lines = chart.lines.map(([name, value], place) => {
        const shade = colours[Math.floor((order.indexOf(value[last]) * colours.length) / order.length)];
        const lineStyle = place ? { color: shade, width: 1, opacity: 0.3 }
          : { color: colour("series-winner"), width: 3.5, opacity: 1 };
        return { name, value, lineStyle };
      });
      const plate = { color: colour("ink"), backgroundColor: colour("card"), padding: [2, 3], borderRadius: 3 };
      return {
        parallel: { left: 60, right: 70, top: 40, bottom: 14 },
        parallelAxis: chart.scales.map((scale, dim) => {
          const plain = axis(scale);
          return { ...plain, dim, z: 10, scale: true, splitLine: { show: false }, axisLabel: { ...plain.axisLabel, ...plate },
            nameTextStyle: { color: colour("ink"), fontWeight: 600, width: 100, overflow: "break" } };
        }),
        series: { type: "parallel", smooth: 0.25, progressive: 0, inactiveOpacity: 0.02, data: lines.reverse(),
          emphasis: { lineStyle: { width: 3, opacity: 1 } } },
        describe: ({ name, value }) => tip(name, `${chart.scales[last].title}: ${exact(value[last])}`),
      };
    },

    surface(chart) {
      const heights = [...chart.cells, ...chart.samples].map((cell) => cell[2]);
      const [min, max] = [Math.min(...heights), Math.max(...heights)];
      return {
        ...frame(chart),
        visualMap: { min, max, dimension: 2, orient: "horizontal", top: 0, right: 8, itemWidth: 10, itemHeight: 90,
          text: [`${brief(max)} cycles`, brief(min)], textStyle: { color: colour("muted") }, inRange: { color: ramp() } },
        series: [
          { name: "Model", type: "heatmap", progressive: 0, data: chart.cells },
          { name: "Samples", type: "scatter", symbolSize: 7, data: chart.samples,
            itemStyle: { borderColor: colour("ink"), borderWidth: 0.75, opacity: 1 } },
        ],
        describe: ({ seriesName, value: [x, y, height] }) => tip(seriesName, `${chart.x.title}: ${chart.x.labels[x]}`,
          `${chart.y.title}: ${chart.y.labels[y]}`, `${chart.height_title}: ${exact(height)}`),
      };
    },

    // The outline keeps a band in sight where it carries next to nothing.
    flows: (chart, outlined = { color: colour("series-first"), borderColor: colour("series-first"), borderWidth: 1 }) => ({
      series: {
        type: "sankey", left: 4, right: 125, top: 28, bottom: 28, nodeWidth: 5, nodeAlign: "left",
        nodeGap: chart.label_lines * LABEL_LINE_PX + 3,
        draggable: false, emphasis: { focus: "trajectory" }, itemStyle: outlined,
        lineStyle: { ...outlined, opacity: 0.2 },
        label: { color: colour("ink"), fontSize: 11, lineHeight: LABEL_LINE_PX, textBorderColor: colour("card"), textBorderWidth: 2.5,
          formatter: ({ name }) => chart.labels[name] },
        data: Object.keys(chart.labels).map((name) => ({ name })),
        links: chart.links.map(([source, target, value, note]) => ({ source, target, value, note })),
      },
      describe: ({ name, value, data }) =>
        tip(data.source ? `${data.source} → ${data.target}` : name, data.note, `${exact(value)} cycles, estimated`),
    }),
  };

  function legendLines(names, width) {
    let [lines, used] = [1, 0];
    for (const length of [...new Set(names)].map((name) => 28 + 6.6 * name.length)) {
      if (used && used + length > width) [lines, used] = [lines + 1, 0];
      used += length;
    }
    return lines;
  }

  function draw(figure) {
    const area = figure.querySelector(".plot");
    const chart = JSON.parse(figure.querySelector("script").textContent);
    if (!drawn.has(figure)) {
      drawn.set(figure, echarts.init(area, null, { renderer: "svg" }));
      drawn.get(figure).on("click", ({ name, value }) => {
        const config = chart.kind === "plot" ? value[2] : name;
        if (figure.dataset.link && config) location.href = figure.dataset.link + encodeURIComponent(config);
      });
      resized.observe(area);
    }
    const { describe, ...option } = KINDS[chart.kind](chart);
    if (chart.kind === "plot") option.grid.top += 21 * (legendLines(option.legend.data, area.clientWidth) - 1);
    const tooltip = { confine: true, className: "tip", formatter: describe, backgroundColor: colour("card"),
      borderColor: colour("rule-strong"), textStyle: { color: colour("ink"), fontSize: 12 } };
    const textStyle = { fontFamily: getComputedStyle(area).fontFamily };
    drawn.get(figure).setOption({ animation: false, textStyle, tooltip, ...option }, true);
    fit(area);
  }

  // With a viewBox, the drawing scales to the paper in print.
  function fit(area) {
    const instance = echarts.getInstanceByDom(area);
    if (!instance || matchMedia("print").matches) return;
    instance.resize();
    area.querySelector("svg").setAttribute("viewBox", `0 0 ${instance.getWidth()} ${instance.getHeight()}`);
  }

  const resized = new ResizeObserver((entries) => entries.forEach((entry) => fit(entry.target)));
  const nearing = new IntersectionObserver((entries) => {
    for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
      nearing.unobserve(target);
      draw(target);
    }
  }, { rootMargin: "800px" });
  const figures = () => [...document.querySelectorAll("figure.chart")];

  function refresh() {
    for (const [figure, instance] of drawn) {
      if (figure.isConnected) continue;
      resized.unobserve(instance.getDom());
      instance.dispose();
      drawn.delete(figure);
    }
    figures().filter((figure) => !drawn.has(figure)).forEach((figure) => nearing.observe(figure));
  }

  const redraw = () => [...drawn.keys()].forEach(draw);
  // A report carries the library. A page fetches it last, since all but its charts work without it.
  const { library } = document.currentScript.dataset;
  const loaded = library && new Promise((onload) => addEventListener("load", () => setTimeout(() =>
    document.head.append(Object.assign(document.createElement("script"), { src: library, onload })))));
  const ready = Promise.allSettled([loaded, document.fonts.load("12px Inter")]);
  ready.then(refresh);
  document.addEventListener("htmx:afterSettle", () => ready.then(refresh));
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);
  addEventListener("beforeprint", () => {
    document.documentElement.classList.add("on-paper");
    figures().forEach(draw);
  });
  addEventListener("afterprint", () => {
    document.documentElement.classList.remove("on-paper");
    redraw();
  });
})();
