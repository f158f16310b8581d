#pragma once

#include "ui/charts/chart.h"
#include "ui/plots/drawing.h"

namespace weedscope::ui {

/// A chart recorded as strokes on white. QCustomPlot is a widget, so it is made on the GUI thread; any can then draw
/// it.
struct PrintedChart {
    explicit PrintedChart(const Chart& chart);

    QSize size;
    Plot plot;
};

} // namespace weedscope::ui
