#include "ui/charts/printed_chart.h"

#include "ui/charts/chart_view.h"
#include "ui/plots/plot_file.h"

#include <QPicture>

namespace weedscope::ui {

PrintedChart::PrintedChart(const Chart& chart)
{
    constexpr int width = 674;
    ChartView view(ChartView::Legend::Full);
    view.setFont(printFont());
    view.setChart(chart, {});
    const auto rows = static_cast<int>(chart.hasBars() ? chart.xTicks.size() : 0);
    const int rowHeight =
        chart.style == Chart::Style::StackedBars ? 52 : std::max(16, 5 * static_cast<int>(chart.curves.size()));
    size = {width, std::max(300, 90 + rows * rowHeight) + view.fitLegend(width)};
    QPicture picture;
    {
        QCPPainter painter(&picture);
        painter.setModes(QCPPainter::pmVectorized | QCPPainter::pmNoCaching | QCPPainter::pmNonCosmetic);
        view.toPainter(&painter, size.width(), size.height());
    }
    plot = [picture, size = size](QPainter& painter, const QRectF& frame, const Ink& /*ink*/) {
        const PainterState state(painter);
        const QRectF place = fitted(size, frame);
        // A picture scales itself by the resolution of the device.
        const double scale = place.width() / size.width() * picture.logicalDpiX() / painter.device()->logicalDpiX();
        painter.translate(place.topLeft());
        painter.scale(scale, scale);
        painter.drawPicture(0, 0, picture);
    };
}

} // namespace weedscope::ui
