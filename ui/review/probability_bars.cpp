#include "ui/review/probability_bars.h"

#include "ui/plots/drawing.h"

#include <QPainter>

namespace weedscope::ui {

void ProbabilityBars::setBars(std::vector<Bar> bars)
{
    m_bars = std::move(bars);
    std::ranges::stable_sort(m_bars, std::greater(), &Bar::probability);
    m_bars.resize(std::min<std::size_t>(m_bars.size(), 5));
    QStringList spoken;
    for (const Bar& bar : m_bars)
        spoken << bar.name + ' ' + confidenceText(bar.probability);
    setAccessibleDescription(spoken.join(", "));
    setFixedHeight(static_cast<int>(m_bars.size()) * rowHeight());
    update();
}

void ProbabilityBars::paintEvent(QPaintEvent* /*event*/)
{
    constexpr int gap = 8;
    QPainter painter(this);
    int nameWidth = 0;
    for (const Bar& bar : m_bars)
        nameWidth = std::min(width() * 3 / 5, std::max(nameWidth, fontMetrics().horizontalAdvance(bar.name) + 1));
    const int figureWidth = fontMetrics().horizontalAdvance(confidenceText(1));
    QRect row(0, 0, width(), rowHeight());
    for (const Bar& bar : m_bars) {
        painter.drawText(row, Qt::AlignVCenter | Qt::AlignLeft,
                         fontMetrics().elidedText(bar.name, Qt::ElideRight, nameWidth));
        painter.drawText(row, Qt::AlignVCenter | Qt::AlignRight, confidenceText(bar.probability));
        QRectF track = row.adjusted(nameWidth + gap, 4, -figureWidth - gap, -4);
        painter.fillRect(track, palette().base());
        track.setWidth(track.width() * bar.probability);
        painter.fillRect(track, bar.colour);
        row.translate(0, rowHeight());
    }
}

} // namespace weedscope::ui
