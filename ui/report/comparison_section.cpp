#include "ui/report/comparison_section.h"

#include "storage/bench/benches.h"
#include "ui/plots/plot_file.h"

#include <numeric>

namespace weedscope::ui {

ComparisonSection::ComparisonSection(Comparison comparison, int batch) : m_comparison(std::move(comparison))
{
    for (int kind = 0; kind < std::ssize(chartKinds); ++kind)
        if (const Chart chart = chartOf(m_comparison, {kind, batch}); !chart.curves.empty())
            m_charts.emplace_back(chart);
}

void ComparisonSection::addTable(Pages& pages) const
{
    const std::vector<std::vector<std::string>> cells = cellsOf(m_comparison);
    QPainter& painter = pages.painter();
    const QFont font = scaled(painter.font(), cells[0].size() > 6 ? 0.75 : 0.92);
    std::vector<double> widths(cells[0].size());
    for (const auto& line : cells)
        for (std::size_t column = 0; column < widths.size(); ++column)
            widths[column] = std::max(widths[column],
                                      QFontMetricsF(font, painter.device()).horizontalAdvance(toQt(line[column])) + 6);
    const double stretch = Pages::width / std::reduce(widths.begin(), widths.end());
    const auto addRow = [&](const std::vector<std::string>& line, const QColor& colour) {
        QRectF cell = pages.take(17);
        const PainterState state(painter);
        painter.setFont(scaled(font, std::min(1.0, stretch)));
        painter.fillRect(QRectF(cell.bottomLeft(), QSizeF(cell.width(), 0.7)), Ink().line());
        for (std::size_t column = 0; column < widths.size(); ++column) {
            cell.setWidth(widths[column] * stretch);
            drawLine(painter, cell, toQt(line[column]), colour, Qt::AlignRight, Qt::ElideNone);
            cell.moveLeft(cell.right());
        }
    };
    auto line = cells.begin();
    for (const Series& series : m_comparison) {
        pages.need(80 + 17.0 * static_cast<double>(series.rows.size()));
        pages.paragraph(toQt(series.name), Ink().text, 1, true);
        pages.skip(-5);
        pages.paragraph(toQt(series.details()), Ink().muted(), 0.85);
        pages.skip(-5);
        addRow(cells[0], Ink().muted());
        for (std::size_t row = 0; row < series.rows.size(); ++row)
            addRow(*++line, Ink().text);
        pages.skip(14);
    }
}

void ComparisonSection::addTo(Pages& pages) const
{
    pages.heading(tr("Devices compared"), 200);
    addTable(pages);
    for (const std::string& note : notesOn(m_comparison))
        pages.paragraph(toQt(note), Ink().muted(), 0.85);
    for (const PrintedChart& chart : m_charts) {
        pages.skip(8);
        const QRectF place = pages.take(std::min(chart.size.height(), 980));
        chart.plot(pages.painter(), place, {});
    }
}

void ComparisonSection::write(const std::filesystem::path& file, const QString& title) const
{
    writePdf(file, title, QPageSize::A4, [&](QPainter& painter, const std::function<void()>& newPage) {
        Pages pages(painter, newPage, title + " · weedscope");
        pages.paragraph(title, Ink().text, 2.4, true);
        addTo(pages);
    });
}

std::shared_ptr<const ComparisonSection> comparisonSectionOf(const Project& project)
{
    const Measurements measurements = measurementsOf(project);
    return measurements.empty() ? nullptr : std::make_shared<ComparisonSection>(comparisonOf(measurements));
}

} // namespace weedscope::ui
