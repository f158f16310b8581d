#include "ui/plots/reliability_plot.h"

#include <algorithm>

namespace weedscope::ui {
namespace {

constexpr QRgb blue = 0x0077BB;
constexpr int gridSteps = 4;

QPointF pointIn(const QRectF& area, double confidence, double height)
{
    return {area.left() + confidence * area.width(), area.bottom() - height * area.height()};
}

void drawTick(QPainter& painter, const QPointF& leftEdge, const QString& text, const Ink& ink)
{
    const double width = textWidth(painter, text);
    const double line = lineHeight(painter);
    drawLine(painter, {leftEdge.x() - width - 5, leftEdge.y() - line / 2, width, line}, text, ink.muted());
}

} // namespace

ReliabilityPlot::ReliabilityPlot(const Reliability& reliability, double unsureBelow)
    : m_reliability(reliability)
    , m_unsureBelow(unsureBelow)
{
}

QString ReliabilityPlot::explanation()
{
    return tr(
        "Confidence is honest where the dots lie on the diagonal; below it, the model claims too much. Their lines "
        "are 95% intervals. The calibration error is the mean distance from the diagonal.");
}

void ReliabilityPlot::drawAccuracy(QPainter& painter, const QRectF& area, const Ink& ink) const
{
    const QRectF unsure(area.topLeft(), pointIn(area, m_unsureBelow, 0));
    painter.fillRect(unsure, ink.shade());
    for (int step = 0; step <= gridSteps; ++step) {
        const double share = static_cast<double>(step) / gridSteps;
        painter.setPen(QPen(ink.line(), 0.7));
        painter.drawLine(pointIn(area, 0, share), pointIn(area, 1, share));
        painter.drawLine(pointIn(area, share, 0), pointIn(area, share, 1));
        drawTick(painter, pointIn(area, 0, share), confidenceText(share), ink);
    }
    drawLine(painter, {unsure.left() + 4, unsure.top() + 2, unsure.width() - 4, lineHeight(painter)}, tr("Unsure"),
             ink.muted());
    painter.setPen(QPen(ink.muted(), 1, Qt::DashLine));
    painter.drawLine(area.bottomLeft(), area.topRight());
    painter.setBrush(QColor(blue));
    for (const Reliability::Bin& bin : m_reliability.bins()) {
        if (const std::optional<double> confidence = bin.confidence()) {
            const auto [low, high] = bin.right.interval();
            painter.setPen(QPen(mixed(ink.paper, blue, 0.6), 1.4));
            painter.drawLine(pointIn(area, *confidence, low), pointIn(area, *confidence, high));
            painter.setPen(Qt::NoPen);
            painter.drawEllipse(pointIn(area, *confidence, *bin.right.value()), 3.5, 3.5);
        }
    }
}

void ReliabilityPlot::drawCounts(QPainter& painter, const QRectF& area, const Ink& ink) const
{
    qint64 most = 1;
    for (const Reliability::Bin& bin : m_reliability.bins())
        most = std::max<qint64>(most, bin.right.whole);
    constexpr double binWidth = 1.0 / Reliability::binCount;
    for (int place = 0; const Reliability::Bin& bin : m_reliability.bins()) {
        // A single answer stays visible.
        const double height = std::max(static_cast<double>(bin.right.whole) / static_cast<double>(most), 0.04);
        if (bin.right.whole > 0)
            painter.fillRect(
                QRectF(pointIn(area, (place + 0.08) * binWidth, height), pointIn(area, (place + 0.92) * binWidth, 0)),
                QColor(blue));
        ++place;
    }
    painter.setPen(QPen(ink.muted(), 0.7));
    painter.drawLine(area.bottomLeft(), area.bottomRight());
    drawTick(painter, area.topLeft(), tr("%L1").arg(most), ink);
    for (int step = 0; step <= gridSteps; ++step) {
        const double share = static_cast<double>(step) / gridSteps;
        const double width = textWidth(painter, confidenceText(share));
        drawLine(painter, {pointIn(area, share, 0).x() - width / 2, area.bottom() + 2, width, lineHeight(painter)},
                 confidenceText(share), ink.muted());
    }
}

void ReliabilityPlot::operator()(QPainter& painter, const QRectF& frame, const Ink& ink) const
{
    const PainterState state(painter);
    const double line = lineHeight(painter);
    const double ticks = std::max(textWidth(painter, confidenceText(1)),
                                  textWidth(painter, tr("%L1").arg(qint64{m_reliability.answers()})));
    QRectF accuracy = frame.adjusted(ticks + 6, 1.7 * line, -textWidth(painter, confidenceText(1)) / 2, -7 * line);
    accuracy.setHeight(std::clamp(accuracy.height(), 1.0, std::max(1.0, 1.6 * accuracy.width())));
    const QRectF counts(accuracy.left(), accuracy.bottom() + 2.3 * line, accuracy.width(), 2.4 * line);
    const auto row = [&](double top) { return QRectF(frame.left(), top, frame.width(), line); };
    drawLine(painter, row(frame.top()), tr("Named rightly"), ink.text);
    drawLine(painter, row(frame.top()), tr("Calibration error %1").arg(percentText(m_reliability.calibrationError())),
             ink.text, Qt::AlignRight);
    drawAccuracy(painter, accuracy, ink);
    drawLine(painter, row(counts.top() - 1.5 * line), tr("Answers"), ink.text);
    drawCounts(painter, counts, ink);
    drawLine(painter, {counts.left(), counts.bottom() + 1.2 * line, counts.width(), line}, tr("Confidence"), ink.text,
             Qt::AlignHCenter);
}

} // namespace weedscope::ui
