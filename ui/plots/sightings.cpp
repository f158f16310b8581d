#include "ui/plots/sightings.h"

#include "ui/plots/overlays.h"
#include "ui/plots/species_colour.h"

#include <cmath>
#include <ranges>

namespace weedscope::ui {
namespace {

struct Tag {
    QRectF box;
    QString text;
    QColor colour;
    bool unsure = false;
};

void drawBox(QPainter& painter, const Tag& tag)
{
    const double width = std::max(tag.unsure ? 1.0 : 2.0, std::round(lineHeight(painter) / (tag.unsure ? 14 : 8)));
    const QRectF box = tag.box.adjusted(width / 2, width / 2, -width / 2, -width / 2);
    painter.setBrush(Qt::NoBrush);
    // A contrasting rim keeps every colour visible on any ground.
    QColor rim = readableOn(tag.colour);
    rim.setAlpha(130);
    painter.setPen(QPen(rim, width + 2, Qt::SolidLine, Qt::FlatCap, Qt::MiterJoin));
    painter.drawRect(box);
    painter.setPen(QPen(tag.colour, width, tag.unsure ? Qt::DashLine : Qt::SolidLine, Qt::FlatCap, Qt::MiterJoin));
    painter.drawRect(box);
}

/// Above its box, or else under or in it, unless other names are in all of those places.
void drawName(QPainter& painter, const Tag& tag, const QRectF& place, std::vector<QRectF>& taken)
{
    const QSizeF size(textWidth(painter, tag.text) + 6, lineHeight(painter));
    const double left = std::max(place.left(), std::min(tag.box.left(), place.right() - size.width()));
    for (const double top : {tag.box.top() - size.height(), tag.box.bottom(), tag.box.top()}) {
        const QRectF label({left, top}, size);
        if (label.top() < place.top() || label.bottom() > place.bottom() ||
            std::ranges::any_of(taken, [&](const QRectF& other) { return other.intersects(label); }))
            continue;
        taken.push_back(label);
        const QColor ground = tag.unsure ? QColor(0, 0, 0, 140) : tag.colour;
        painter.fillRect(label, ground);
        drawLine(painter, label, tag.text, readableOn(ground), Qt::AlignHCenter, Qt::ElideNone);
        return;
    }
}

} // namespace

QColor colourOfClass(const std::vector<std::string>& classes, int label)
{
    return speciesColour(label, speciesNamed(classes[label]).isWeed);
}

void drawSightings(QPainter& painter, const QRectF& place, const WatchedFrame& frame,
                   const std::vector<std::string>& classes)
{
    std::vector<Tag> tags;
    for (std::size_t i = 0; i < frame.answers.size(); ++i) {
        const Box box = frame.answers[i].box;
        const auto& [id, settled, unsure] = frame.followed[i];
        if (frame.finder.empty() && !box.isWhole() && !speciesNamed(classes[settled.label]).isWeed)
            continue;
        const QString name = unsure ? QCoreApplication::translate("Plots", "unsure") : toQt(classes[settled.label]);
        tags.push_back({placeOf(box, frame.size, place), name + ' ' + confidenceText(settled.confidence),
                        unsure ? QColor(Qt::white) : colourOfClass(classes, settled.label), unsure});
    }
    // The sure and the large get the room for their names first.
    std::ranges::stable_sort(tags, {}, [](const Tag& tag) { return std::pair(tag.unsure, -tag.box.width()); });

    const PainterState state(painter);
    painter.setClipRect(place, Qt::IntersectClip);
    for (const Tag& tag : std::views::reverse(tags))
        drawBox(painter, tag);
    std::vector<QRectF> taken;
    // Names are some seven lines wide, and are not to hide much more than a sixth of the picture.
    const double mostNames = std::max(1.0, place.width() * place.height() / (6 * 7 * std::pow(lineHeight(painter), 2)));
    for (const Tag& tag : tags)
        if (static_cast<double>(taken.size()) < mostNames)
            drawName(painter, tag, place, taken);
}

} // namespace weedscope::ui
