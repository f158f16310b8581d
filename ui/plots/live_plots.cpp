#include "ui/plots/live_plots.h"

#include <QLocale>
#include <QPainterPath>

#include <cmath>

namespace weedscope::ui {
namespace {

// A plot spans this much at first, and grows.
constexpr double shortestSeconds = 10;
constexpr double longestSeconds = 60;

/// Returns the room that is left under it.
QRectF drawHeading(QPainter& painter, const QRectF& frame, const QString& title, const QString& reading, const Ink& ink)
{
    const QRectF row(frame.topLeft(), QSizeF(frame.width(), lineHeight(painter)));
    const QFont usual = painter.font();
    painter.setFont(scaled(usual, 1, true));
    drawLine(painter, row, title, ink.text);
    const double taken = textWidth(painter, title) + 8;
    painter.setFont(scaled(usual, 0.9));
    drawLine(painter, row.adjusted(taken, 0, 0, 0), reading, ink.text, Qt::AlignRight);
    painter.setFont(scaled(usual, 0.85));
    return frame.adjusted(0, row.height() + 4, 0, 0);
}

/// A round number, so that the scale seldom jumps.
double ceilingOver(double value)
{
    const double decade = std::pow(10, std::floor(std::log10(std::max(value, 0.1))));
    for (const double step : {1.0, 2.0, 3.0, 5.0})
        if (step * decade >= value)
            return step * decade;
    return 10 * decade;
}

} // namespace

void RollingSeries::add(double seconds, std::optional<double> value)
{
    m_points.push_back({seconds, value});
    while (m_points.front().seconds < seconds - longestSeconds)
        m_points.pop_front();
}

void drawRolling(QPainter& painter, const QRectF& frame, const RollingPlot& plot, const Ink& ink)
{
    const PainterState state(painter);
    const QRectF room = drawHeading(painter, frame, plot.title, plot.reading, ink);
    std::optional<double> highest;
    double now = shortestSeconds;
    for (const RollingPlot::Line& line : plot.lines) {
        for (const auto& [seconds, value] : line.series.points()) {
            highest = std::max(highest, value);
            now = std::max(now, seconds);
        }
    }
    if (!highest) {
        painter.fillRect(room, ink.shade());
        painter.setPen(ink.muted());
        painter.drawText(room.adjusted(6, 0, -6, 0), Qt::AlignCenter | Qt::TextWordWrap, plot.note);
        return;
    }
    const double span = std::min(now, longestSeconds);
    const double top = ceilingOver(*highest * 1.05);
    const double line = lineHeight(painter);
    const double labelWidth = textWidth(painter, "0000");
    const QRectF area = room.adjusted(labelWidth + 4, line / 2, 0, -line);
    for (const double share : {0.0, 0.5, 1.0}) {
        const double y = std::round(area.bottom() - share * area.height()) + 0.5;
        drawLine(painter, {room.left(), y - line / 2, labelWidth, line}, QLocale().toString(share * top), ink.muted(),
                 Qt::AlignRight, Qt::ElideNone);
        painter.setPen(ink.line());
        painter.drawLine(QLineF(area.left(), y, area.right(), y));
    }
    const auto clock = [](double seconds) {
        const int whole = static_cast<int>(seconds);
        return QString("%1:%2").arg(whole / 60).arg(whole % 60, 2, 10, QChar('0'));
    };
    const QRectF axis(area.left(), area.bottom() + 1, area.width(), line);
    drawLine(painter, axis, clock(now - span), ink.muted());
    drawLine(painter, axis, clock(now), ink.muted(), Qt::AlignRight);
    for (const RollingPlot::Line& each : plot.lines) {
        QPainterPath path;
        bool joined = false;
        for (const auto& [seconds, value] : each.series.points()) {
            const QPointF point(area.right() - (now - seconds) / span * area.width(),
                                area.bottom() - value.value_or(0) / top * area.height());
            if (joined && value)
                path.lineTo(point);
            else
                path.moveTo(point);
            joined = value.has_value();
        }
        painter.strokePath(path, QPen(each.colour, 1.6, Qt::SolidLine, Qt::FlatCap, Qt::BevelJoin));
    }
}

void drawTimeBars(QPainter& painter, const QRectF& frame, const QString& title, const std::vector<TimeBar>& bars,
                  const Ink& ink)
{
    const PainterState state(painter);
    double total = 0;
    double nameWidth = 0;
    for (const TimeBar& bar : bars) {
        total += bar.ms;
        nameWidth = std::max(nameWidth, textWidth(painter, bar.name));
    }
    const QRectF room = drawHeading(painter, frame, title, bars.empty() ? QString() : millisecondsText(total), ink);
    if (total <= 0) {
        painter.fillRect(room, ink.shade());
        return;
    }
    const double figureWidth = textWidth(painter, millisecondsText(10000));
    QRectF row(room.topLeft(), QSizeF(room.width(), room.height() / static_cast<double>(bars.size())));
    for (const TimeBar& bar : bars) {
        drawLine(painter, row, bar.name, ink.text);
        drawLine(painter, row, millisecondsText(bar.ms), ink.text, Qt::AlignRight);
        QRectF track = row.adjusted(nameWidth, row.height() / 5, -figureWidth, -row.height() / 5);
        painter.fillRect(track, ink.shade());
        track.setWidth(track.width() * bar.ms / total);
        painter.fillRect(track, QColor(0x44, 0x77, 0xAA));
        row.translate(0, row.height());
    }
}

QString millisecondsText(double ms)
{
    return QCoreApplication::translate("Plots", "%L1 ms").arg(ms, 0, 'f', ms < 100 ? 1 : 0);
}

} // namespace weedscope::ui
