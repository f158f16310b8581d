#include "ui/plots/species_plot.h"

#include <QLocale>

namespace weedscope::ui {

SpeciesPlot::SpeciesPlot(const Survey& survey, const Summary& summary)
{
    for (const SpeciesTotal& total : summary.species)
        bars.push_back(
            {total.species, toQt(survey.nameOf(total.species)), colourOf(survey, total.species), total.records});
    if (summary.unsure > 0)
        bars.push_back({noSpecies, QCoreApplication::translate("Plots", "Unsure"), {}, summary.unsure});
}

void SpeciesPlot::operator()(QPainter& painter, const QRectF& frame, const Ink& ink) const
{
    if (bars.empty())
        return;
    const PainterState state(painter);
    const std::int64_t most = std::max<std::int64_t>(1, std::ranges::max(bars, {}, &Bar::records).records);
    const bool anyChosen = std::ranges::any_of(bars, &Bar::chosen);
    const double keyWidth = numbered ? textWidth(painter, "9") + 6 : 0;
    const double countWidth = textWidth(painter, QLocale().toString(qint64{most})) + 6;
    double nameWidth = 0;
    for (const Bar& bar : bars)
        nameWidth = std::max(nameWidth, textWidth(painter, bar.name) + 6);
    nameWidth = std::min(nameWidth, frame.width() * 0.45);
    QRectF row(frame.topLeft(), QSizeF(frame.width(), frame.height() / static_cast<double>(bars.size())));
    for (int key = 1; const Bar& bar : bars) {
        if (bar.chosen)
            painter.fillRect(row, ink.line());
        painter.setOpacity(anyChosen && !bar.chosen ? 0.5 : 1);
        if (numbered && key <= 9 && bar.species != noSpecies)
            drawLine(painter, row.adjusted(2, 0, 0, 0), QString::number(key++), ink.muted());
        drawLine(painter, {row.left() + keyWidth, row.top(), nameWidth, row.height()}, bar.name, ink.text);
        drawLine(painter, row.adjusted(0, 0, -2, 0), QLocale().toString(qint64{bar.records}), ink.text, Qt::AlignRight);
        QRectF track = row.adjusted(keyWidth + nameWidth, row.height() * 0.2, -countWidth, -row.height() * 0.2);
        track.setWidth(std::max(3.0, track.width() * static_cast<double>(bar.records) / static_cast<double>(most)));
        drawSwatch(painter, track, bar.species == noSpecies ? ink.paper : bar.colour, ink);
        row.translate(0, row.height());
    }
}

QSize SpeciesPlot::printSize() const
{
    return {640, 24 + std::min(26 * static_cast<int>(bars.size()), 4000)};
}

} // namespace weedscope::ui
