#include "ui/plots/overlays.h"

#include "engine/imaging/tiles.h"
#include "storage/survey/cover.h"
#include "storage/survey/summary.h"

namespace weedscope::ui {
namespace {

std::vector<QRectF> legendPlaces(const QPainter& painter, const Legend& legend, double width)
{
    const double line = lineHeight(painter) + 3;
    std::vector<QRectF> places;
    QPointF next;
    for (const LegendEntry& entry : legend) {
        const double length = std::min(width, line + textWidth(painter, entry.text));
        if (next.x() + length > width)
            next = {0, next.y() + line};
        if (next.y() > 7.5 * line)
            break;
        places.emplace_back(next, QSizeF(length, line));
        next.rx() += length + line * 0.7;
    }
    return places;
}

} // namespace

QRectF placeOf(Box box, Size photo, const QRectF& frame)
{
    box = box.within(photo);
    const double across = frame.width() / photo.width;
    const double down = frame.height() / photo.height;
    return {frame.left() + box.x * across, frame.top() + box.y * down, box.width * across, box.height * down};
}

void drawTiles(QPainter& painter, const QRectF& frame, const Survey& survey, const SurveyPhoto& photo)
{
    const PainterState state(painter);
    const bool found = wasSearched(survey, photo);
    for (const Record& record : photo.records) {
        const bool isWeed = survey.species()[record.label()].isWeed;
        if (record.box.isWhole() || (!isWeed && !found))
            continue;
        const QRectF place = placeOf(found ? record.box : ownPartOf(record.box), photo.facts.size, frame);
        const double edge = std::clamp(place.width() / 30, found ? 1.5 : 0.6, 3.0);
        QColor colour = colourOf(survey, record.label());
        painter.setPen(
            QPen(colour, edge, survey.isUnsure(record) ? Qt::DotLine : Qt::SolidLine, Qt::FlatCap, Qt::MiterJoin));
        colour.setAlphaF(survey.isUnsure(record) || !isWeed ? 0 : found ? 0.25F : 0.45F);
        painter.setBrush(colour);
        painter.drawRect(place.adjusted(edge / 2, edge / 2, -edge / 2, -edge / 2));
    }
}

void drawHeat(QPainter& painter, const QRectF& frame, const HeatMap& heat)
{
    QImage tint(heat.size.width, heat.size.height, QImage::Format_ARGB32);
    for (int cell = 0; cell < std::ssize(heat.values); ++cell) {
        const double value = heat.values[cell];
        QColor colour = value < 0.5 ? mixed({10, 5, 60}, {190, 55, 80}, 2 * value)
                                    : mixed({190, 55, 80}, {255, 230, 60}, 2 * value - 1);
        colour.setAlpha(qRound(165 - 55 * value));
        tint.setPixelColor(cell % heat.size.width, cell / heat.size.width, colour);
    }
    const PainterState state(painter);
    painter.setRenderHint(QPainter::SmoothPixmapTransform);
    painter.drawImage(frame, tint);
}

Legend coverLegend(const Survey& survey, std::uint32_t photo)
{
    Summary summary = summarise(survey, recordsOfPhoto(survey, photo));
    std::ranges::stable_sort(summary.species, std::greater(), &SpeciesTotal::cover);
    Legend legend;
    for (const SpeciesTotal& total : summary.species)
        if (total.cover > 0)
            legend.push_back(
                {toQt(survey.nameOf(total.species)) + ' ' + percentText(total.cover), colourOf(survey, total.species)});
    if (summary.unsureCover > 0)
        legend.push_back(
            {QCoreApplication::translate("Plots", "Unsure %1").arg(percentText(summary.unsureCover)), Qt::gray, true});
    return legend;
}

double legendHeight(const QPainter& painter, const Legend& legend, double width)
{
    return legend.empty() ? 0 : legendPlaces(painter, legend, width).back().bottom();
}

void drawLegend(QPainter& painter, const QRectF& frame, const Legend& legend, const Ink& ink)
{
    const PainterState state(painter);
    for (auto entry = legend.begin(); QRectF place : legendPlaces(painter, legend, frame.width())) {
        place.translate(frame.topLeft());
        const double line = place.height();
        const QRectF swatch(place.left() + 0.1 * line, place.top() + 0.2 * line, 0.6 * line, 0.6 * line);
        drawSwatch(painter, swatch, entry->colour, ink);
        if (entry->hollow)
            painter.fillRect(swatch.adjusted(line / 10, line / 10, -line / 10, -line / 10), ink.paper);
        drawLine(painter, place.adjusted(line, 0, 0, 0), entry++->text, ink.text);
    }
}

void drawTiledPhoto(QPainter& painter, const QRectF& frame, const QImage& picture, const Survey& survey,
                    std::uint32_t photo)
{
    painter.drawImage(frame, picture);
    drawTiles(painter, frame, survey, survey.photos()[photo]);
    drawLegend(painter, frame.translated(0, frame.height() + 4), coverLegend(survey, photo), {});
}

} // namespace weedscope::ui
