#pragma once

#include "storage/bench/comparison.h"
#include "ui/charts/chart_kinds.h"

#include <QStringList>

// What a chart of bench results shows, apart from how it is drawn.
namespace weedscope::ui {

struct ChartPoint {
    /// Of a bar, the position of its category.
    double x = 0;
    Estimate y;
    /// Shown on hovering.
    QString tip = {};
};

struct Curve {
    QString name;
    /// These two are the same for a series in every chart.
    int colour = 0;
    int marker = 0;
    /// Of a published curve, the name that it shares with the others of its device where the legend must be short.
    QString publishedAs = {};
    /// In order of x.
    std::vector<ChartPoint> points = {};

    [[nodiscard]] bool isPublished() const { return !publishedAs.isEmpty(); }
};

struct Chart {
    /// Bars lie on their side, so their x is the upright axis.
    enum class Style : std::uint8_t { Lines, Traces, Points, Bars, StackedBars };

    Style style = Style::Lines;
    QString xLabel = {};
    QString yLabel = {};
    bool logX = false;
    bool logY = false;
    /// Why there are no curves, if there are none.
    QString problem = {};
    QString title = {};
    QString caption = {};
    std::vector<Curve> curves = {};
    /// Where x takes only these values.
    std::vector<std::pair<double, QString>> xTicks = {};

    /// Where the robot's budget lies.
    enum class Budget : std::uint8_t { None, OnX, OnY, SharedByBatch };
    Budget budget = Budget::None;
    /// The points that no other beats on both axes.
    std::vector<ChartPoint> best = {};

    [[nodiscard]] bool hasBars() const { return style == Style::Bars || style == Style::StackedBars; }
};

Chart chartOf(const Comparison& comparison, const ChartChoice& choice);

} // namespace weedscope::ui
