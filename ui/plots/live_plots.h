#pragma once

#include "ui/plots/overlays.h"

#include <deque>

// The figures under the live feeds.
namespace weedscope::ui {

/// The last minute of one figure. A moment without a value leaves a gap.
class RollingSeries {
public:
    struct Point {
        double seconds = 0;
        std::optional<double> value;
    };

    void add(double seconds, std::optional<double> value);
    [[nodiscard]] const std::deque<Point>& points() const { return m_points; }

private:
    std::deque<Point> m_points;
};

struct RollingPlot {
    struct Line {
        RollingSeries series;
        QColor colour;
    };

    QString title;
    /// The present value, with its unit.
    QString reading = {};
    std::vector<Line> lines = {};
    /// In place of lines that have no values.
    QString note = {};
};

void drawRolling(QPainter& painter, const QRectF& frame, const RollingPlot& plot, const Ink& ink);

struct TimeBar {
    QString name;
    double ms = 0;
};

void drawTimeBars(QPainter& painter, const QRectF& frame, const QString& title, const std::vector<TimeBar>& bars,
                  const Ink& ink);

/// With fewer decimals as it grows.
QString millisecondsText(double ms);

} // namespace weedscope::ui
